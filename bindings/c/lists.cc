#include "bindings/c/lists.h"

namespace reel::c {
namespace {

const char* Keyword(const auto& value) {
  const std::string_view spelling = Spell(value);
  return spelling.empty() ? "" : spelling.data();  // Each is a whole literal, with its zero byte.
}

// `kind` is for the error message.
template <class Item>
const Item* ItemAt(const reel_list* list, size_t index, std::string_view kind) {
  const Item* item = nullptr;
  Guarded([&]() -> absl::Status {
    REEL_RETURN_IF_ERROR(CheckNotNull(list));
    const auto* items = std::get_if<std::vector<Item>>(&list->items);
    if (items == nullptr) return InvalidArgument("this is not a list of {}", kind);
    if (index >= items->size()) {
      return NotFound("a list of {} {} has no index {}", items->size(), kind, index);
    }
    item = &(*items)[index];
    return absl::OkStatus();
  });
  return item;
}

}  // namespace

reel_datum Presenter::Present(const std::pair<std::string, Scalar>& datum) {
  reel_datum result{.size = sizeof(reel_datum), .key = datum.first.c_str()};
  if (const auto* truth = std::get_if<bool>(&datum.second)) {
    result.type = REEL_DATUM_BOOL;
    result.integer = *truth ? 1 : 0;
    result.number = *truth ? 1 : 0;
  } else if (const auto* integer = std::get_if<int64_t>(&datum.second)) {
    result.type = REEL_DATUM_INT;
    result.integer = *integer;
    result.number = static_cast<double>(*integer);
  } else if (const auto* real = std::get_if<double>(&datum.second)) {
    result.type = REEL_DATUM_REAL;
    result.number = *real;
  } else if (const auto* text = std::get_if<std::string>(&datum.second)) {
    result.type = REEL_DATUM_TEXT;
    result.text = text->c_str();
  }
  return result;
}

reel_event Presenter::Present(const Event& event) {
  return {.size = sizeof(reel_event),
          .tick = event.tick,
          .type = event.type.c_str(),
          .actor = event.actor.c_str(),
          .target = event.target.c_str(),
          .data = List(event.data),
          .weight = event.weight.value_or(0),
          .has_weight = event.weight.has_value()};
}

reel_former_name Presenter::Present(const FormerName& former) {
  return {former.component.c_str(), former.name.c_str()};
}

reel_axes Presenter::Present(const Axes& axes) {
  return {.size = sizeof(reel_axes),
          .preset = Keyword(axes),
          .up = Keyword(axes.up),
          .forward = Keyword(axes.forward),
          .handedness = Keyword(axes.handedness),
          .pitch_up = axes.pitch_up};
}

reel_header Presenter::Present(const MatchHeader& header) {
  return {.size = sizeof(reel_header),
          .id = header.id.c_str(),
          .tick_rate = header.tick_rate,
          .game = header.game.c_str(),
          .map = header.map.c_str(),
          .map_version = header.map_version.c_str(),
          .build = header.build.c_str(),
          .start_ms = header.start_ms,
          .components = ListComponents(header.schema),
          .tags = List(header.tags),
          .unindexed = List(header.unindexed),
          .least_delay_seconds = header.least_delay_seconds,
          .clips_only = header.clips_only,
          .kill_cam_seconds_before = header.kill_cams.seconds_before,
          .kill_cam_seconds_after = header.kill_cams.seconds_after,
          .kill_cams_show_everything = header.kill_cams.show_everything,
          .axes = Keep(Present(header.axes))};
}

reel_match_info Presenter::Present(const MatchInfo& match) {
  return {.size = sizeof(reel_match_info),
          .header = Keep(Present(match.header)),
          .state = Keyword(match.state),
          .ticks = Present(match.ticks.value_or(TickRange{REEL_NO_TICK, REEL_NO_TICK})),
          .bytes = match.bytes,
          .gaps = List(match.gaps),
          .players = List(match.players),
          .tracks = List(match.tracks),
          .maps = List(match.maps),
          .damage = List(match.damage),
          .is_public = match.is_public};
}

reel_track Presenter::Present(const Track& track) {
  return {.size = sizeof(reel_track),
          .name = track.name.c_str(),
          .audience = track.audience.c_str(),
          .track = track.id,
          .is_bytes = track.kind == TrackKind::kBytes};
}

reel_roster_entry Presenter::Present(const RosterEntry& entry) {
  return {.size = sizeof(reel_roster_entry),
          .player = entry.player.c_str(),
          .name = entry.name.c_str(),
          .team = entry.team.c_str(),
          .since = entry.since,
          .is_away = entry.away};
}

reel_shared_clip Presenter::Present(const SharedClip& clip) {
  return {.size = sizeof(reel_shared_clip),
          .name = clip.name.c_str(),
          .ticks = Present(clip.ticks),
          .viewers = List(clip.viewers),
          .subject = clip.subject.c_str(),
          .title = clip.title.c_str()};
}

reel_highlight Presenter::Present(const Highlight& highlight) {
  return {.size = sizeof(reel_highlight),
          .player = highlight.player.c_str(),
          .ticks = Present(highlight.ticks),
          .score = highlight.score,
          .title = highlight.title.c_str(),
          .events = List(highlight.events)};
}

reel_field_info Presenter::PresentField(const Schema& schema, FieldId id) {
  const FieldSpec& spec = schema.field(id);
  const reel_field_options options{.size = sizeof(reel_field_options),
                                   .role = Keyword(spec.options.role),
                                   .blend = Keyword(spec.options.blend),
                                   .scale = spec.options.scale.value_or(0),
                                   .step = spec.options.step.value_or(0),
                                   .wrap = spec.options.wrap.value_or(0),
                                   .is_list = spec.list,
                                   .formerly = Keep(PresentEach(spec.options.formerly))->data(),
                                   .formerly_count = spec.options.formerly.size(),
                                   .is_personal = spec.options.personal};
  return {.size = sizeof(reel_field_info),
          .name = spec.name.c_str(),
          .type = Keyword(spec.type),
          .options = Keep(options),
          .field = FieldHandle(id)};
}

const reel_list* Presenter::ListComponents(const Schema& schema) {
  std::vector<reel_component_info> components;
  for (ComponentId component = 0; component < schema.components().size(); ++component) {
    std::vector<reel_field_info> fields;
    for (FieldId id{component}; schema.Has(id); ++id.index) {
      fields.push_back(PresentField(schema, id));
    }
    components.push_back({.size = sizeof(reel_component_info),
                          .name = schema.component(component).name.c_str(),
                          .fields = KeepList(std::move(fields)),
                          .component = ComponentHandle(component)});
  }
  return KeepList(std::move(components));
}

extern "C" {

size_t reel_list_count(const reel_list* list) {
  if (list == nullptr) return 0;
  return std::visit([](const auto& items) { return items.size(); }, list->items);
}

const char* reel_text_at(const reel_list* list, size_t index) {
  const char* const* text = ItemAt<const char*>(list, index, "texts");
  return text != nullptr ? *text : nullptr;
}

const reel_pair* reel_pair_at(const reel_list* list, size_t index) {
  return ItemAt<reel_pair>(list, index, "pairs");
}

const reel_range* reel_range_at(const reel_list* list, size_t index) {
  return ItemAt<reel_range>(list, index, "ranges");
}

const reel_event* reel_event_at(const reel_list* list, size_t index) {
  return ItemAt<reel_event>(list, index, "events");
}

const reel_datum* reel_datum_at(const reel_list* list, size_t index) {
  return ItemAt<reel_datum>(list, index, "data");
}

const reel_component_info* reel_component_at(const reel_list* list, size_t index) {
  return ItemAt<reel_component_info>(list, index, "components");
}

const reel_field_info* reel_field_at(const reel_list* list, size_t index) {
  return ItemAt<reel_field_info>(list, index, "fields");
}

const reel_match_info* reel_match_at(const reel_list* list, size_t index) {
  return ItemAt<reel_match_info>(list, index, "matches");
}

const reel_track* reel_track_at(const reel_list* list, size_t index) {
  return ItemAt<reel_track>(list, index, "tracks");
}

const reel_roster_entry* reel_roster_entry_at(const reel_list* list, size_t index) {
  return ItemAt<reel_roster_entry>(list, index, "roster entries");
}

const reel_shared_clip* reel_clip_at(const reel_list* list, size_t index) {
  return ItemAt<reel_shared_clip>(list, index, "clips");
}

const reel_highlight* reel_highlight_at(const reel_list* list, size_t index) {
  return ItemAt<reel_highlight>(list, index, "highlights");
}

void reel_list_free(reel_list* list) { delete list; }

}  // extern "C"
}  // namespace reel::c
