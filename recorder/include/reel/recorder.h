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

// Whether `viewer` could see `entity` on this frame's tick, which decides what a kill cam shows of
// the public tracks. The viewer is the killer's entity or, on a tick that has none, the victim's.
// It is not asked about those two players, who are always shown.
//
// It is called later, on the recorder's thread, so it should hold copies of what it needs, and look
// at nothing else but the frame.
using SightTest = std::function<bool(const Frame& frame, EntityId viewer, EntityId entity)>;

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
  // What the service has not acknowledged within a second goes to a file here, which outlives a
  // crash. The next recorder that connects to that service delivers it. Recorders may share one. If
  // it is empty, or cannot be written, it is reel/spool in the user's state directory.
  std::filesystem::path spool_directory;
  uint64_t spool_bytes = 1 << 30;  // For this recorder's file, until the match ends. 0 for no file.
  // Without it, the schema's roles decide. docs/access.md says how.
  SightTest could_see;
  // For an importer that outruns the match, whose kill cams no one is waiting for.
  bool skip_kill_cams = false;
  // Is told what warning() gives, from any thread. Without it, that goes to standard error.
  std::function<void(const absl::Status&)> on_warning;
};

// Whether an entity is in a clip, on this frame's tick. It is called later, on the recorder's
// thread, so it should hold copies of what it needs, and look at nothing else but the frame.
using EntityFilter = std::function<bool(const Frame& frame, EntityId entity)>;

class Recorder {
 public:
  static constexpr Duration kPatience = std::chrono::seconds(30);

  // A header or options that are not valid show in status().
  Recorder(MatchHeader header, std::unique_ptr<ChunkSink> sink, RecorderOptions options = {});
  // Does not end the match. It waits for up to five seconds while the service takes what is
  // pending, and leaves the rest in the spool. A process that exits with a recorder still open does
  // the same.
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
  // and reported here; a tick that does not rise keeps its changes for the next. A tick that is
  // over a limit is left out too, and reported by a later call.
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
  // The latest trouble that recording has gone on in spite of, such as a spool that cannot be
  // written, a token that is refused, or a tick that was left out. OK if there has been none.
  absl::Status warning() const;
  uint64_t dropped_windows() const;

 private:
  struct Impl;

  Step step_;
  Delta stray_;  // Takes what is said of a track that does not exist.
  std::unique_ptr<Impl> impl_;
};

}  // namespace reel
