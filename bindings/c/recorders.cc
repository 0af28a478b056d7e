#include "bindings/c/recorders.h"

#include "absl/strings/str_split.h"

#include "bindings/c/frames.h"
#include "bindings/c/lists.h"
#include "bindings/c/schemas.h"
#include "bindings/c/sources.h"
#include "reel/file.h"

namespace reel::c {
namespace {

using RecorderResult = absl::StatusOr<std::unique_ptr<reel_recorder>>;

SightTest SightTestOf(const reel_match& match) {
  if (match.could_see == nullptr) return nullptr;
  return [test = match.could_see, context = match.could_see_context](
             const Frame& frame, EntityId viewer, EntityId entity) {
    const reel_frame handle{frame};
    return test(context, &handle, viewer, entity) != 0;
  };
}

KillCamFilter KillCamFilterOf(const reel_match& match) {
  if (match.kill_cam_filter == nullptr) return nullptr;
  return [filter = match.kill_cam_filter, context = match.kill_cam_filter_context](
             const Frame& frame, const std::string& killer, const std::string& victim,
             EntityId entity) {
    const reel_frame handle{frame};
    return filter(context, &handle, killer.c_str(), victim.c_str(), entity) != 0;
  };
}

EntityFilter FilterOf(const reel_clip& clip, const std::shared_ptr<CallbackContext>& context) {
  if (clip.keeps == nullptr) return nullptr;
  return [keeps = clip.keeps, context](const Frame& frame, EntityId entity) {
    const reel_frame handle{frame};
    return keeps(context->get(), &handle, entity) != 0;
  };
}

KillCamRules KillCamRulesOf(const reel_match& match) {
  const KillCamRules usual;
  return {
      .seconds_before =
          OptionalAmount(match.kill_cam_seconds_before).value_or(usual.seconds_before),
      .seconds_after = OptionalAmount(match.kill_cam_seconds_after).value_or(usual.seconds_after),
      .show_everything = match.kill_cams_show_everything != 0};
}

absl::StatusOr<Axes> AxesOf(const reel_axes* options) {
  REEL_ASSIGN_OR_RETURN(const reel_axes given, ReadStruct(options));
  if (!Text(given.preset).empty()) return ParseKeyword(given.preset, ParseAxes, "preset of axes");
  Axes axes{.pitch_up = given.pitch_up != 0};
  REEL_ASSIGN_OR_RETURN(axes.up, ParseKeyword(given.up, ParseAxis, "axis", axes.up));
  REEL_ASSIGN_OR_RETURN(axes.forward, ParseKeyword(given.forward, ParseAxis, "axis", axes.forward));
  REEL_ASSIGN_OR_RETURN(axes.handedness, ParseKeyword(given.handedness, ParseHandedness,
                                                      "handedness", axes.handedness));
  return axes;
}

absl::StatusOr<MatchHeader> HeaderOf(const reel_match& match, const Schema& schema) {
  MatchHeader header{
      .id = Text(match.id),
      .game = Text(match.game),
      .map = Text(match.map),
      .map_version = Text(match.map_version),
      .build = Text(match.build),
      .start_ms = match.start_ms,
      .tick_rate = match.tick_rate,
      .schema = schema,
      .unindexed = absl::StrSplit(Text(match.unindexed), absl::ByAnyChar(", "), absl::SkipEmpty()),
      .least_delay_seconds = match.least_delay_seconds,
      .clips_only = match.clips_only != 0,
      .kill_cams = KillCamRulesOf(match)};
  REEL_ASSIGN_OR_RETURN(header.axes, AxesOf(match.axes));
  REEL_ASSIGN_OR_RETURN(const auto tags, ToSpan(match.tags, match.tag_count, "tags"));
  for (const reel_pair& tag : tags) header.tags[Text(tag.key)] = Text(tag.value);
  REEL_ASSIGN_OR_RETURN(const auto private_tags,
                        ToSpan(match.private_tags, match.private_tag_count, "private tags"));
  for (const reel_pair& tag : private_tags) header.private_tags[Text(tag.key)] = Text(tag.value);
  REEL_RETURN_IF_ERROR(Validate(header));
  return header;
}

absl::StatusOr<RecorderOptions> RecorderOptionsOf(const reel_match& match) {
  if (match.memory_bytes < 0) return InvalidArgument("memory_bytes cannot be negative");
  const RecorderOptions usual;
  return RecorderOptions{
      .window_seconds = UnlessZero(match.window_seconds).value_or(usual.window_seconds),
      .memory_bytes = UnlessZero<size_t>(match.memory_bytes).value_or(usual.memory_bytes),
      .history_seconds = match.history_seconds,
      .spool_directory = PathFromUtf8(Text(match.spool_directory)),
      .spool_bytes =
          static_cast<uint64_t>(OptionalAmount(match.spool_bytes).value_or(usual.spool_bytes)),
      .could_see = SightTestOf(match),
      .kill_cam_filter = KillCamFilterOf(match),
      .skip_kill_cams = match.skip_kill_cams != 0};
}

RecorderResult NewRecorder(const reel_schema* schema, const reel_match* match,
                           const auto& new_sink) {
  REEL_RETURN_IF_ERROR(CheckNotNull(schema, match));
  REEL_ASSIGN_OR_RETURN(const reel_match given, ReadStruct(match));
  REEL_ASSIGN_OR_RETURN(const MatchHeader header, HeaderOf(given, schema->schema));
  REEL_ASSIGN_OR_RETURN(RecorderOptions options, RecorderOptionsOf(given));
  auto handle = std::make_unique<reel_recorder>(header, new_sink(), std::move(options));
  REEL_RETURN_IF_ERROR(handle->recorder.status());
  return handle;
}

}  // namespace

extern "C" {

reel_result reel_record(reel_source* service, const reel_schema* schema, const reel_match* match,
                        reel_recorder** recorder) {
  return MakeHandle(recorder, [&]() -> RecorderResult {
    REEL_ASSIGN_OR_RETURN(
        Service* const target,
        ServiceOf(service, "that is open takes no matches; see reel_record_file"));
    return NewRecorder(schema, match, [&] { return target->NewSink(); });
  });
}

reel_result reel_record_file(const char* path, const reel_schema* schema, const reel_match* match,
                             reel_recorder** recorder) {
  return MakeHandle(recorder, [&] {
    return NewRecorder(schema, match, [&] { return NewFileSink(PathFromUtf8(Text(path))); });
  });
}

reel_result reel_declare_field(reel_recorder* recorder, const char* component, const char* name,
                               const char* type, const reel_field_options* options,
                               reel_field* field) {
  return WithRecorder(recorder, [&](Recorder& self) -> absl::Status {
    REEL_RETURN_IF_ERROR(CheckNotNull(field));
    REEL_ASSIGN_OR_RETURN(FieldSpec spec, ToFieldSpec(component, name, type, options));
    REEL_ASSIGN_OR_RETURN(const FieldId id, self.AddField(Text(component), std::move(spec)));
    *field = FieldHandle(id);
    return absl::OkStatus();
  });
}

reel_result reel_declare_component(reel_recorder* recorder, const char* name,
                                   reel_component* component) {
  return WithRecorder(recorder, [&](Recorder& self) -> absl::Status {
    REEL_RETURN_IF_ERROR(CheckNotNull(component));
    REEL_ASSIGN_OR_RETURN(const ComponentId id, self.AddComponent(Text(name)));
    *component = ComponentHandle(id);
    return absl::OkStatus();
  });
}

reel_result reel_add_track(reel_recorder* recorder, const char* name, const char* audience,
                           int32_t is_bytes, uint32_t* track) {
  return WithRecorder(recorder, [&](Recorder& self) -> absl::Status {
    REEL_RETURN_IF_ERROR(CheckNotNull(track));
    REEL_ASSIGN_OR_RETURN(
        *track, self.AddTrack({.name = Text(name),
                               .kind = is_bytes != 0 ? TrackKind::kBytes : TrackKind::kState,
                               .audience = Text(audience)}));
    return absl::OkStatus();
  });
}

reel_result reel_set_tag(reel_recorder* recorder, const char* key, const char* value) {
  return WithRecorder(recorder,
                      [&](Recorder& self) { return self.SetTag(Text(key), Text(value)); });
}

reel_result reel_share(reel_recorder* recorder, const char* name, int64_t from, int64_t to,
                       const char* audience, const char* subject, const char* title) {
  return WithRecorder(recorder, [&](Recorder& self) {
    return self.Share({Text(name), {from, to}, {Text(audience)}, Text(subject), Text(title)});
  });
}

reel_result reel_share_clip(reel_recorder* recorder, const reel_clip* clip) {
  return WithRecorder(recorder, [&](Recorder& self) -> absl::Status {
    REEL_RETURN_IF_ERROR(CheckNotNull(clip));
    REEL_ASSIGN_OR_RETURN(const reel_clip given, ReadStruct(clip));
    SharedClip shared{.name = Text(given.name),
                      .ticks = {given.from, given.to},
                      .subject = Text(given.subject),
                      .title = Text(given.title)};
    REEL_ASSIGN_OR_RETURN(const auto viewers, ToSpan(given.viewers, given.viewer_count, "viewers"));
    for (const char* viewer : viewers) shared.viewers.push_back(Text(viewer));
    const auto context = std::make_shared<CallbackContext>(given.keeps_context);
    REEL_RETURN_IF_ERROR(self.Share(std::move(shared), FilterOf(given, context)));
    context->TakeOwnership(given.release);
    return absl::OkStatus();
  });
}

reel_result reel_end(reel_recorder* recorder) {
  return WithRecorder(recorder, [](Recorder& self) {
    self.End();
    return self.status();
  });
}

uint64_t reel_pending_bytes(const reel_recorder* recorder) {
  return recorder != nullptr ? recorder->recorder.pending_bytes() : 0;
}

reel_result reel_flush(reel_recorder* recorder, double timeout_seconds) {
  return WithRecorder(recorder, [&](Recorder& self) -> absl::Status {
    REEL_ASSIGN_OR_RETURN(const Duration timeout, ToDuration(timeout_seconds));
    return self.Flush(timeout);
  });
}

reel_result reel_wait_for_room(reel_recorder* recorder, double timeout_seconds) {
  return WithRecorder(recorder, [&](Recorder& self) -> absl::Status {
    REEL_ASSIGN_OR_RETURN(const Duration timeout, ToDuration(timeout_seconds));
    return self.WaitForRoom(timeout);
  });
}

reel_result reel_recorder_status(reel_recorder* recorder) {
  return WithRecorder(recorder, [](Recorder& self) { return self.status(); });
}

reel_result reel_warning(reel_recorder* recorder) {
  return WithRecorder(recorder, [](Recorder& self) { return self.warning(); });
}

uint64_t reel_dropped_windows(const reel_recorder* recorder) {
  return recorder != nullptr ? recorder->recorder.dropped_windows() : 0;
}

reel_result reel_save_pending(reel_recorder* recorder, const char* path) {
  return WithRecorder(recorder,
                      [&](Recorder& self) { return self.SavePending(PathFromUtf8(Text(path))); });
}

reel_result reel_import_spool(reel_source* service, const char* path, reel_list** damage) {
  reel_list* list = nullptr;
  const reel_result result = MakeHandle(&list, [&]() -> ListResult {
    REEL_ASSIGN_OR_RETURN(Service* const target, ServiceOf(service, "takes no spools"));
    REEL_ASSIGN_OR_RETURN(ImportedSpool imported, target->ImportSpool(PathFromUtf8(Text(path))));
    return NewList(std::move(imported.damage));
  });
  if (damage != nullptr) {
    *damage = list;
  } else {
    reel_list_free(list);
  }
  return result;
}

void reel_recorder_free(reel_recorder* recorder) { Free(recorder); }

}  // extern "C"
}  // namespace reel::c
