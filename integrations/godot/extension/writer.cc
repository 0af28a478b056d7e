#include "writer.h"

#include "source.h"

namespace reel_godot {
namespace {

constexpr double kCuttingSeconds = 20;  // The recorder's thread is never this far behind.
constexpr int64_t kTicksBetweenCleanUps = 256;
constexpr double kCloseSeconds =
    1;  // Then reel_recorder_free waits five more, and spools the rest.

int32_t ShowsInKillCam(void* log, const reel_frame* frame, const char* killer, const char* victim,
                       uint64_t entity) {
  return static_cast<const VisibilityLog*>(log)->Shows(reel_frame_tick(frame), killer, victim,
                                                       entity)
             ? 1
             : 0;
}

// In reel.h, 0 means the default, and a negative length means none.
double LengthOption(double seconds) { return seconds > 0 ? seconds : -1; }

}  // namespace

void Writer::Register() {
  ScriptClass<Writer> writer("ReelNativeWriter");
  writer.Method<&Writer::Open>("open");
  writer.Method<&Writer::AddEntity>("add_entity");
  writer.Method<&Writer::RemoveEntity>("remove_entity");
  writer.Method<&Writer::SetValue>("set_value");
  writer.Method<&Writer::Watch>("watch");
  writer.Method<&Writer::Unwatch>("unwatch");
  writer.Method<&Writer::WatchPose>("watch_pose");
  writer.Method<&Writer::CanRecord>("can_record");
  writer.Method<&Writer::SetPlayer>("set_player");
  writer.Method<&Writer::SetAudience>("set_audience");
  writer.Method<&Writer::AddTarget>("add_target");
  writer.Method<&Writer::AddViewer>("add_viewer");
  writer.Method<&Writer::NoteKill>("note_kill");
  writer.Method<&Writer::Emit>("emit_event");
  writer.Method<&Writer::Share>("share");
  writer.Method<&Writer::Commit>("commit");
  writer.Method<&Writer::Tick>("get_tick");
  writer.Method<&Writer::Failure>("get_failure");
  writer.Method<&Writer::Close>("close");
  writer.Method<&Writer::IsClosed>("is_closed");
  writer.Method<&Writer::CloseError>("get_close_error");
}

std::string Writer::Open(const Dictionary& source, const Dictionary& match) {
  reel_schema* schema = nullptr;
  reel_schema_new(&schema);
  const std::unique_ptr<reel_schema, decltype(&reel_schema_free)> owned(schema, reel_schema_free);
  pose_fields_.emplace(schema);
  AddPlayerFields(schema);

  const std::string id = match["id"].ToText();
  const std::string game = match["game"].ToText();
  const std::string build = match["build"].ToText();
  const std::string map = match["map"].ToText();
  const std::string map_version = match["map_version"].ToText();
  const std::string unindexed = match["unindexed"].ToText();
  const double tick_rate = match["tick_rate"].ToReal();
  const double seconds_before = match["seconds_before"].ToReal();
  const reel_axes axes{.size = sizeof(axes), .preset = "godot"};
  const reel_match header{.size = sizeof(header),
                          .id = id.c_str(),
                          .tick_rate = tick_rate,
                          .game = game.c_str(),
                          .map = map.c_str(),
                          .map_version = map_version.c_str(),
                          .build = build.c_str(),
                          .start_ms = match["start_ms"].ToInt(),
                          .unindexed = unindexed.c_str(),
                          .kill_cam_seconds_before = LengthOption(seconds_before),
                          .kill_cam_seconds_after = LengthOption(match["seconds_after"].ToReal()),
                          .axes = &axes,
                          .kill_cam_filter = ShowsInKillCam,
                          .kill_cam_filter_context = visibility_.get()};
  remembered_ticks_ = static_cast<int64_t>((seconds_before + kCuttingSeconds) * tick_rate);

  const Source where(source);
  if (where.url.empty())
    return ErrorOf(reel_record_file(where.path.c_str(), schema, &header, &recorder_));
  const SourceHandle service = where.Open();
  if (service == nullptr) return reel_last_error();
  return ErrorOf(reel_record(service.get(), schema, &header, &recorder_));
}

// They are separate components, since a game may have any of them without the others.
void Writer::AddPlayerFields(reel_schema* schema) {
  const auto add = [&](const char* component, const char* name, const char* role,
                       VariantType type) {
    const reel_field_options options{.size = sizeof(options), .role = role};
    reel_field field = 0;
    reel_schema_add(schema, component, name, LayoutOf(type)->field_type(), &options, &field);
    properties_.try_emplace({component, name}, type, field);
  };
  add("player", "id", "player", GDEXTENSION_VARIANT_TYPE_STRING);
  add("player_name", "name", "name", GDEXTENSION_VARIANT_TYPE_STRING);
  add("player_team", "team", "team", GDEXTENSION_VARIANT_TYPE_STRING);
  add("player_health", "health", "health", GDEXTENSION_VARIANT_TYPE_FLOAT);
  add("player_score", "score", "score", GDEXTENSION_VARIANT_TYPE_FLOAT);
  add("player_bounds", "bottom", "bounds.bottom", GDEXTENSION_VARIANT_TYPE_FLOAT);
  add("player_bounds", "top", "bounds.top", GDEXTENSION_VARIANT_TYPE_FLOAT);
  add("player_bounds", "radius", "bounds.radius", GDEXTENSION_VARIANT_TYPE_FLOAT);
}

int64_t Writer::AddEntity(int64_t parent, int64_t rule, const std::string& audience) {
  const std::optional<uint32_t> track = TrackFor(audience);
  if (!track) return 0;
  const uint64_t id = ++last_entity_;
  tracks_by_entity_[id] = *track;
  reel_use_track(recorder_, *track);
  reel_spawn(recorder_, id);
  visibility_->Add(id, parent, static_cast<VisibilityLog::Rule>(rule), tick_);
  return static_cast<int64_t>(id);
}

std::optional<uint32_t> Writer::TrackFor(const std::string& audience) {
  const auto [entry, is_new] = tracks_.try_emplace(audience);
  if (!is_new) return entry->second;
  uint32_t track = 0;
  if (reel_add_track(recorder_, audience.c_str(), audience.c_str(), /*is_bytes=*/0, &track) ==
      REEL_OK) {
    entry->second = track;
  } else {
    Warn("what only " + audience + " may see is not recorded: " + reel_last_error());
  }
  return entry->second;
}

void Writer::RemoveEntity(int64_t id) {
  const auto removed = tracks_by_entity_.extract(id);
  if (!removed) return;
  reel_use_track(recorder_, removed.mapped());
  reel_remove(recorder_, id);
  sampler_.Remove(id);
  sight_.Remove(id);
  visibility_->Remove(id, tick_);
}

PropertyWriter& Writer::PropertyFor(const std::string& component, const std::string& name) {
  return properties_.try_emplace({component, name}, component, name).first->second;
}

void Writer::SetValue(int64_t id, const std::string& component, const std::string& name,
                      const Variant& value) {
  const auto track = tracks_by_entity_.find(id);
  if (track == tracks_by_entity_.end()) return;
  reel_use_track(recorder_, track->second);
  PropertyWriter::Written written;
  PropertyFor(component, name).Write(recorder_, id, value, written);
}

void Writer::Watch(int64_t id, const std::string& component, const std::string& name,
                   const Variant& object, const Array& path) {
  const auto track = tracks_by_entity_.find(id);
  if (track == tracks_by_entity_.end()) return;
  sampler_.Watch(id, track->second, PropertyFor(component, name), object, path.ToItems());
}

void Writer::Unwatch(int64_t id, const std::string& component, const std::string& name) {
  sampler_.Unwatch(id, PropertyFor(component, name));
}

void Writer::WatchPose(int64_t id, const Variant& node, const Variant& camera) {
  if (tracks_by_entity_.contains(id)) sampler_.WatchPose(id, PoseWriter(node, camera));
}

void Writer::SetPlayer(int64_t id, const std::string& player) {
  SetValue(id, "player", "id", player);
  visibility_->SetPlayer(id, player, tick_);
}

void Writer::SetAudience(int64_t id, const Variant& players) {
  VisibilityLog::Audience audience;
  if (!players.is_nil()) {
    audience.emplace();
    for (const Variant& player : players.ToItems()) audience->push_back(player.ToText());
  }
  visibility_->SetAudience(id, std::move(audience), tick_);
}

void Writer::AddTarget(int64_t id, const Variant& node, const Variant& centre) {
  sight_.AddTarget(id, node, centre);
}

void Writer::AddViewer(int64_t id, const Variant& eye, const Variant& world, const Variant& query) {
  sight_.AddViewer(id, eye, world, query);
}

void Writer::Emit(const std::string& type, const std::string& actor, const std::string& target,
                  const Dictionary& data, const Variant& weight) {
  static const Name keys("keys");
  reel_use_track(recorder_, 0);
  reel_emit(recorder_, type.c_str(), actor.c_str(), target.c_str());
  if (!weight.is_nil()) reel_with_weight(recorder_, weight.ToReal());
  for (const Variant& key : data.Call(keys).ToItems()) {
    const std::string name = key.ToText();
    const Variant value = data[key];
    switch (value.type()) {
      case GDEXTENSION_VARIANT_TYPE_BOOL:
        reel_with_bool(recorder_, name.c_str(), value.ToBool() ? 1 : 0);
        break;
      case GDEXTENSION_VARIANT_TYPE_INT:
        reel_with_int(recorder_, name.c_str(), value.ToInt());
        break;
      case GDEXTENSION_VARIANT_TYPE_FLOAT:
        reel_with_number(recorder_, name.c_str(), value.ToReal());
        break;
      default:
        reel_with_text(recorder_, name.c_str(), value.ToText().c_str());
    }
  }
}

std::string Writer::Share(const std::string& name, int64_t from, int64_t to,
                          const std::string& subject, const std::string& title) {
  return ErrorOf(
      reel_share(recorder_, name.c_str(), from, to, "all", subject.c_str(), title.c_str()));
}

std::string Writer::Commit(int64_t rays) {
  sampler_.Sample(recorder_, *pose_fields_);
  if (rays > 0) {
    for (const auto& [viewer, last_tick] : kills_) sight_.NoteKill(viewer, tick_, last_tick);
    sight_.CastRays(tick_, static_cast<int>(rays));
  }
  kills_.clear();
  if (tick_ % kTicksBetweenCleanUps == 0) visibility_->ForgetBefore(tick_ - remembered_ticks_);
  return ErrorOf(reel_commit(recorder_, tick_++));
}

std::string Writer::Failure() { return ErrorOf(reel_recorder_status(recorder_)); }

void Writer::Close() {
  if (recorder_ == nullptr) return;
  // The recorder's thread reads the log until the recorder is freed.
  closing_ = RunInBackground(
      [recorder = std::exchange(recorder_, nullptr), log = visibility_, error = close_error_] {
        reel_end(recorder);
        reel_flush(recorder, kCloseSeconds);
        *error = ErrorOf(reel_recorder_status(recorder));
        reel_recorder_free(recorder);
      });
}

}  // namespace reel_godot
