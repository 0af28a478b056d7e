#include "core/model/wire.h"

#include "google/protobuf/stubs/common.h"

#include "core/base/compress.h"
#include "core/base/status.h"
#include "reel/limits.h"

namespace reel {
namespace {

// These enums are converted by a cast, so their values must agree.
static_assert(static_cast<int>(FieldType::kEntity) == v1::Field::TYPE_ENTITY);
static_assert(static_cast<int>(Blend::kRotation) == v1::Field::BLEND_ROTATION);
static_assert(static_cast<int>(TrackKind::kOther) == v1::Track::KIND_OTHER);
static_assert(static_cast<int>(MatchState::kAbandoned) == v1::Summary::STATE_ABANDONED);

v1::Axes AxesToWire(const Axes& axes) {
  v1::Axes wire;
  wire.set_up(std::string(Spell(axes.up)));
  wire.set_left_handed(axes.handedness == Handedness::kLeft);
  wire.set_forward(std::string(Spell(axes.forward)));
  wire.set_pitch_up(axes.pitch_up);
  return wire;
}

// One that is not known becomes a value that Validate refuses.
Axis AxisFromWire(const std::string& spelling, Axis usual) {
  return spelling.empty() ? usual : ParseAxis(spelling).value_or(static_cast<Axis>(UINT8_MAX));
}

Axes AxesFromWire(const v1::Axes& wire) {
  const Axes usual;
  return {.up = AxisFromWire(wire.up(), usual.up),
          .handedness = wire.left_handed() ? Handedness::kLeft : Handedness::kRight,
          .forward = AxisFromWire(wire.forward(), usual.forward),
          .pitch_up = wire.pitch_up()};
}

Scalar DatumFromWire(const v1::Event::Datum& wire) {
  if (wire.has_flag()) return wire.flag();
  if (wire.has_integer()) return wire.integer();
  if (wire.has_real()) return wire.real();
  if (wire.has_text()) return wire.text();
  return {};
}

std::string PackWireHeader(const v1::Header& wire) {
  return Compress(wire.SerializeAsString(), /*level=*/15);
}

absl::StatusOr<v1::Header> UnpackWireHeader(std::string_view packed) {
  const absl::StatusOr<std::string> bytes = Decompress(packed, kMaxHeaderBytes);
  v1::Header wire;
  if (!bytes.ok() || !ParseQuietly(*bytes, wire)) {
    return InvalidArgument("the match's header cannot be read");
  }
  return wire;
}

}  // namespace

bool ParseQuietly(std::string_view bytes, google::protobuf::MessageLite& message) {
#if GOOGLE_PROTOBUF_VERSION < 4022000  // Later ones log through Abseil, which is the game's to set.
  const google::protobuf::LogSilencer silence;
#endif
  return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

v1::Field ToWire(const FieldSpec& field) {
  const FieldOptions& options = field.options;
  v1::Field wire;
  wire.set_name(field.name);
  wire.set_type(static_cast<v1::Field::Type>(field.type));
  wire.set_list(field.list);
  wire.set_blend(static_cast<v1::Field::Blend>(options.blend));
  wire.set_role(std::string(Spell(options.role)));
  if (options.scale) wire.set_scale(*options.scale);
  if (options.wrap) wire.set_wrap(*options.wrap);
  if (options.step) wire.set_step(*options.step);
  wire.set_personal(options.personal);
  for (const FormerName& former : options.formerly) {
    v1::Field::FormerName& name = *wire.add_formerly();
    name.set_component(former.component);
    name.set_name(former.name);
  }
  return wire;
}

FieldSpec FromWire(const v1::Field& wire) {
  FieldSpec field{.name = wire.name(), .list = wire.list()};
  field.type = static_cast<FieldType>(v1::Field::Type_IsValid(wire.type()) ? wire.type() : 0);
  FieldOptions& options = field.options;
  options.role = ParseRole(wire.role()).value_or(Role::kNone);
  if (v1::Field::Blend_IsValid(wire.blend())) options.blend = static_cast<Blend>(wire.blend());
  if (wire.has_scale()) options.scale = wire.scale();
  if (wire.has_wrap()) options.wrap = wire.wrap();
  if (wire.has_step()) options.step = wire.step();
  options.personal = wire.personal();
  for (const v1::Field::FormerName& former : wire.formerly()) {
    options.formerly.push_back({former.component(), former.name()});
  }
  return field;
}

v1::Header ToWire(const MatchHeader& header) {
  v1::Header wire;
  wire.set_id(header.id);
  wire.set_game(header.game);
  wire.set_map(header.map);
  wire.set_map_version(header.map_version);
  wire.set_build(header.build);
  wire.set_start_ms(header.start_ms);
  wire.set_tick_rate(header.tick_rate);
  for (const ComponentSpec& spec : header.schema.components()) {
    v1::Component& component = *wire.add_components();
    component.set_name(spec.name);
    for (const FieldSpec& field : spec.fields) *component.add_fields() = ToWire(field);
  }
  SetTags(header.tags, *wire.mutable_tags());
  wire.mutable_unindexed()->Assign(header.unindexed.begin(), header.unindexed.end());
  wire.set_origin(header.origin);
  wire.set_least_delay_seconds(header.least_delay_seconds);
  wire.set_clips_only(header.clips_only);
  const KillCamRules& rules = header.kill_cams;
  if (rules.seconds_before != KillCamRules().seconds_before) {
    wire.set_kill_cam_seconds_before(rules.seconds_before);
  }
  if (rules.seconds_after != KillCamRules().seconds_after) {
    wire.set_kill_cam_seconds_after(rules.seconds_after);
  }
  wire.set_kill_cams_show_everything(rules.show_everything);
  if (header.axes != Axes()) *wire.mutable_axes() = AxesToWire(header.axes);
  return wire;
}

v1::Header ListingOf(MatchHeader header) {
  header.schema = {};
  return ToWire(header);
}

MatchHeader FromWire(const v1::Header& wire) {
  std::vector<ComponentSpec> components;
  for (const v1::Component& component : wire.components()) {
    components.push_back({.name = component.name()});
    for (const v1::Field& field : component.fields()) {
      components.back().fields.push_back(FromWire(field));
    }
  }
  MatchHeader header{.id = wire.id(),
                     .game = wire.game(),
                     .map = wire.map(),
                     .map_version = wire.map_version(),
                     .build = wire.build(),
                     .start_ms = wire.start_ms(),
                     .tick_rate = wire.tick_rate(),
                     .schema = Schema(std::move(components)),
                     .unindexed = {wire.unindexed().begin(), wire.unindexed().end()},
                     .origin = wire.origin(),
                     .least_delay_seconds = wire.least_delay_seconds(),
                     .clips_only = wire.clips_only(),
                     .axes = AxesFromWire(wire.axes())};
  KillCamRules& rules = header.kill_cams;
  if (wire.has_kill_cam_seconds_before()) rules.seconds_before = wire.kill_cam_seconds_before();
  if (wire.has_kill_cam_seconds_after()) rules.seconds_after = wire.kill_cam_seconds_after();
  rules.show_everything = wire.kill_cams_show_everything();
  MergeTags(wire.tags(), header.tags);
  return header;
}

v1::Track ToWire(const Track& track) {
  v1::Track wire;
  wire.set_id(track.id);
  wire.set_name(track.name);
  wire.set_kind(static_cast<v1::Track::Kind>(track.kind));
  wire.set_audience(track.audience);
  return wire;
}

Track FromWire(const v1::Track& wire) {
  // A kind from a later version must at least never be merged into a frame.
  const int kind = v1::Track::Kind_IsValid(wire.kind()) ? wire.kind() : v1::Track::KIND_OTHER;
  return {wire.id(), wire.name(), static_cast<TrackKind>(kind), wire.audience()};
}

v1::Event ToWire(const Event& event) {
  v1::Event wire;
  wire.set_tick(event.tick);
  wire.set_type(event.type);
  wire.set_actor(event.actor);
  wire.set_target(event.target);
  if (event.weight) wire.set_weight(*event.weight);
  for (const auto& [key, value] : event.data) {
    v1::Event::Datum& datum = *wire.add_data();
    datum.set_key(key);
    if (const auto* flag = std::get_if<bool>(&value)) datum.set_flag(*flag);
    if (const auto* integer = std::get_if<int64_t>(&value)) datum.set_integer(*integer);
    if (const auto* real = std::get_if<double>(&value)) datum.set_real(*real);
    if (const auto* text = std::get_if<std::string>(&value)) datum.set_text(*text);
  }
  return wire;
}

Event FromWire(const v1::Event& wire) {
  Event event{wire.tick(), wire.type(), wire.actor(), wire.target()};
  if (wire.has_weight()) event.weight = wire.weight();
  for (const v1::Event::Datum& datum : wire.data()) {
    event.data.emplace_back(datum.key(), DatumFromWire(datum));
  }
  return event;
}

v1::Player ToWire(const RosterEntry& entry) {
  v1::Player wire;
  wire.set_id(entry.player);
  wire.set_name(entry.name);
  wire.set_team(entry.team);
  wire.set_since(entry.since);
  wire.set_away(entry.away);
  return wire;
}

RosterEntry FromWire(const v1::Player& wire) {
  return {wire.id(), wire.name(), wire.team(), wire.since(), wire.away()};
}

v1::TickRange ToWire(TickRange range) {
  v1::TickRange wire;
  wire.set_from(range.from);
  wire.set_to(range.to);
  return wire;
}

TickRange FromWire(const v1::TickRange& wire) { return {wire.from(), wire.to()}; }

v1::SharedClip ToWire(const SharedClip& clip) {
  v1::SharedClip wire;
  wire.set_name(clip.name);
  *wire.mutable_ticks() = ToWire(clip.ticks);
  wire.mutable_viewers()->Assign(clip.viewers.begin(), clip.viewers.end());
  wire.set_subject(clip.subject);
  wire.set_title(clip.title);
  return wire;
}

SharedClip FromWire(const v1::SharedClip& wire) {
  return {wire.name(),    FromWire(wire.ticks()), {wire.viewers().begin(), wire.viewers().end()},
          wire.subject(), wire.title(),           wire.filtered()};
}

Link FromWire(const v1::Link& wire) {
  return {wire.id(), wire.match(), wire.expires_ms(), wire.url()};
}

Tags FromWire(const Repeated<v1::Tag>& wire) {
  Tags tags;
  MergeTags(wire, tags);
  return tags;
}

MatchInfo FromWire(MatchHeader header, const v1::Summary& summary) {
  MatchInfo info{.header = std::move(header),
                 .state = static_cast<MatchState>(summary.state()),
                 .bytes = summary.bytes(),
                 .windows = summary.windows()};
  MergeTags(summary.tags(), info.header.tags);
  MergeTags(summary.private_tags(), info.header.private_tags);
  info.played_ms = summary.played_ms();
  if (summary.has_link()) info.link = FromWire(summary.link());
  if (summary.has_ticks()) info.ticks = FromWire(summary.ticks());
  for (const v1::TickRange& gap : summary.gaps()) info.gaps.push_back(FromWire(gap));
  for (const v1::Player& player : summary.players()) info.players.push_back(FromWire(player));
  for (const v1::Track& track : summary.tracks()) info.tracks.push_back(FromWire(track));
  info.pinned = summary.pinned();
  info.is_public = summary.is_public();
  info.maps.assign(summary.maps().begin(), summary.maps().end());
  for (const v1::TickRange& clip : summary.pinned_clips()) {
    info.pinned_clips.push_back(FromWire(clip));
  }
  return info;
}

void SetTags(const Tags& tags, Repeated<v1::Tag>& wire) {
  wire.Clear();
  for (const auto& [key, value] : tags) {
    v1::Tag& tag = *wire.Add();
    tag.set_key(key);
    tag.set_value(value);
  }
}

void MergeTags(const Repeated<v1::Tag>& wire, Tags& tags) {
  for (const v1::Tag& tag : wire) tags[tag.key()] = tag.value();
}

std::string PackHeader(const MatchHeader& header) { return PackWireHeader(ToWire(header)); }

absl::StatusOr<MatchHeader> UnpackHeader(std::string_view packed) {
  REEL_ASSIGN_OR_RETURN(const v1::Header wire, UnpackWireHeader(packed));
  MatchHeader header = FromWire(wire);
  REEL_RETURN_IF_ERROR(Validate(header));
  return header;
}

absl::StatusOr<std::string> EditHeader(std::string_view packed,
                                       const std::function<void(v1::Header&)>& edit) {
  REEL_ASSIGN_OR_RETURN(v1::Header wire, UnpackWireHeader(packed));
  edit(wire);
  return PackWireHeader(wire);
}

}  // namespace reel
