// The game server's side of Reel: frames in, chunks out.
//
//   reel::Recorder recorder(header, service->NewSink());
//   for (reel::Tick tick = 0; playing; ++tick) {
//     recorder.Set(entity, x, 1.5f);
//     recorder.Emit({.type = "kill", .actor = "ann", .target = "bo"});
//     recorder.Commit(tick);
//   }
//   recorder.End();
//   absl::Status stored = recorder.Flush();
//
// A recorder is used from one thread at a time. It encodes and sends on a thread of its own, so
// nothing but Flush, WaitForRoom, SavePending and the destructor ever blocks.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"

#include "reel/delta.h"
#include "reel/frame.h"
#include "reel/match.h"
#include "reel/sink.h"

namespace reel {

struct RecorderOptions {
  double window_seconds = 10;  // From 8 to 12.
  // What may wait in memory for the service. Past it, and past the spool if there is one, whole
  // windows are dropped, and the match shows a gap.
  size_t memory_bytes = 64 << 20;
  // For importers. With an identity of their choosing, the same calls give the same chunks whatever
  // their timing, so that running again finishes what was cut off.
  std::optional<WriterId> writer;
  // How far back a filtered clip may start. That much of the match is kept, as it was encoded.
  double history_seconds = 0;
  // If it is set, what the service has not acknowledged within a second goes to a file here, which
  // outlives a crash. `reel import` takes the directory. Recorders may share one.
  std::filesystem::path spool_directory;
  uint64_t spool_bytes = 1 << 30;  // For this recorder's file.
};

// Whether an entity is in a clip, on this frame's tick. It is called later, on the recorder's
// thread, so it should hold copies of what it needs, and look at nothing else but the frame.
using EntityFilter = std::function<bool(const Frame& frame, EntityId entity)>;

class Recorder {
 public:
  static constexpr Duration kPatience = std::chrono::seconds(30);

  // A header or options that are not valid show in status().
  Recorder(MatchHeader header, std::unique_ptr<ChunkSink> sink, RecorderOptions options = {});
  // Hands the sink all that was committed, but neither ends the match nor waits for the service.
  // Whatever is still pending stays in the spool.
  ~Recorder();

  // The tick in hand, on the main track. reel/delta.h says more, and has the rest.
  template <class T, class Value = std::initializer_list<typename ElementOf<T>::Type>>
  void Set(EntityId entity, Field<T> field, const Value& value) {
    On(kMainTrack).Set(entity, field, value);
  }
  void Emit(Event event) { On(kMainTrack).Emit(std::move(event)); }
  void Remove(EntityId entity);  // From every state track.
  // The tick in hand, on any track. The reference lasts until the next Commit or AddTrack.
  Delta& On(TrackId track) { return track < step_.tracks.size() ? step_.tracks[track] : stray_; }

  // Closes the tick in hand. Ticks must rise, and may skip. A change that is not valid is left out
  // and reported here; a tick that does not rise keeps its changes for the next.
  absl::Status Commit(Tick tick);

  // Both take effect with the next Commit, and a tag also with End. `track.id` is ignored, and the
  // new one returned.
  absl::StatusOr<TrackId> AddTrack(Track track);
  absl::Status SetTag(std::string key, std::string value);
  // Lets the clip's viewers play it, in place of any that had its name. It takes effect as a
  // tag does, and may end in the future. With a filter it is made afresh from the public state
  // tracks: it has the entities that are kept, and the events that name their players and no
  // others.
  absl::Status Share(SharedClip clip, EntityFilter keeps = nullptr);
  // Says that the ticks between the last Commit and the next were lost, and not merely skipped.
  void MarkGap() { step_.after_gap = true; }
  // Completes the match.
  void End();

  // Blocks until all that was committed is acknowledged. Both give up once the sink has made no
  // progress for as long as `patience`.
  absl::Status Flush(Duration patience = kPatience);
  // For importers, which outrun any game: blocks until there is no danger of dropping a window.
  absl::Status WaitForRoom(Duration patience = kPatience);

  // Roughly what has yet to be acknowledged. After End, it is 0 once the whole match is stored.
  size_t pending_bytes() const;
  // Writes all that to one file, for `reel import`. It does not wait for the service, and it works
  // even once recording has stopped.
  absl::Status SavePending(const std::filesystem::path& path);

  // Not OK once recording has stopped for good. An outage of the service is not such a failure.
  absl::Status status() const;
  uint64_t dropped_windows() const;

 private:
  struct Impl;

  Step step_;
  Delta stray_;  // Takes what is said of a track that does not exist.
  std::unique_ptr<Impl> impl_;
};

}  // namespace reel
