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
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

#include "reel/delta.h"
#include "reel/frame.h"
#include "reel/match.h"
#include "reel/sink.h"

namespace reel {

// Says whether `viewer` could see `entity` on this frame's tick, which decides what a kill cam
// shows of the public tracks. The viewer is the killer's entity or, on a tick when the killer has
// none, the victim's. The killer and the victim are always shown, so it is not called for them.
//
// It is called later, on the recorder's thread. It should hold copies of what it needs, and read
// nothing else but the frame.
using SightTest = std::function<bool(const Frame& frame, EntityId viewer, EntityId entity)>;

// Says whether the victim's kill cam shows `entity` on this frame's tick. It is for a game whose
// rule depends on the victim, or whose killer has entities that must stay secret. It is called for
// every entity, as a SightTest is called. `killer` is empty if no player caused the death.
using KillCamFilter = std::function<bool(const Frame& frame, const std::string& killer,
                                         const std::string& victim, EntityId entity)>;

struct RecorderOptions {
  double window_seconds = 10;  // From 8 to 12.

  // How much data may wait in memory for the service. When this is full, and the spool too if there
  // is one, whole windows are dropped and the match shows a gap.
  size_t memory_bytes = 64 << 20;

  // For importers: a fixed identity, in place of a random one. The same calls then give the same
  // chunks whatever their timing, so running an interrupted import again finishes it.
  std::optional<WriterId> writer;

  // How far back a filtered clip may start (see Recorder::Share). That much of the match is kept in
  // memory, in its encoded form.
  double history_seconds = 0;

  // Data that the service has not acknowledged within a second is saved in a file here, called a
  // spool, which survives a crash. The next recorder that connects to that service delivers it.
  // Recorders may share a directory. If this is empty or cannot be written, the directory is
  // reel/spool in the user's state directory.
  std::filesystem::path spool_directory;

  // How large this recorder's spool may grow before the match ends. 0 turns the spool off.
  uint64_t spool_bytes = 1 << 30;

  // Decides what kill cams show. If it is null, the schema's roles decide: see docs/access.md.
  SightTest could_see;

  // If it is set, it alone decides what kill cams show.
  KillCamFilter kill_cam_filter;

  // For an importer that runs faster than the match, whose kill cams no one is waiting for.
  bool skip_kill_cams = false;

  // Is called with warnings (see Recorder::warning), from any thread. If it is null, they go to
  // the log: see reel/log.h.
  std::function<void(const absl::Status&)> on_warning;
};

// Says whether a clip includes an entity on this frame's tick. It is called later, on the
// recorder's thread. It should hold copies of what it needs, and read nothing else but the frame.
using EntityFilter = std::function<bool(const Frame& frame, EntityId entity)>;

class Recorder {
 public:
  // The default timeout of Flush and WaitForRoom.
  static constexpr Duration kPatience = std::chrono::seconds(30);

  // If the header or the options are not valid, status() says why.
  Recorder(MatchHeader header, std::unique_ptr<ChunkSink> sink, RecorderOptions options = {});
  // Does not end the match. It waits for up to five seconds while the service takes what is
  // pending, and leaves the rest in the spool. A process that exits with a recorder still open does
  // the same.
  ~Recorder();

  // Set and Emit add to the current tick, on the main track. reel/delta.h explains them, and has
  // the other kinds of change.
  template <class T, class Value = std::initializer_list<typename ElementOf<T>::Type>>
  void Set(EntityId entity, Field<T> field, const Value& value) {
    On(kMainTrack).Set(entity, field, value);
  }
  void Emit(Event event) { On(kMainTrack).Emit(std::move(event)); }
  void Remove(EntityId entity);  // From every state track.
  // The current tick's changes on any track. The reference lasts until the next Commit or AddTrack.
  Delta& On(TrackId track) {
    return track < step_.tracks.size() ? step_.tracks[track] : unknown_track_;
  }

  // Records the changes since the last Commit as this tick. Ticks must rise, and may skip.
  //  - A change that is not valid is left out, and reported by this call.
  //  - If the tick does not rise, the call fails and the changes are kept for the next.
  //  - A tick that is over a limit is left out, and reported by a later call.
  absl::Status Commit(Tick tick);

  // These extend the header's schema, on any tick, for a game that learns of a kind of object only
  // when the first one appears. Adding the same field again gives the same id. An entity that has
  // the component already gains the field, as zero or empty.
  //
  // The first use of an addition starts a new window, so declare in the header what is known by
  // then. Readers number additions in their own way: find them by name, or play with a Build.
  template <class T>
  absl::StatusOr<Field<T>> Add(std::string_view component, std::string_view name,
                               FieldOptions options = {}) {
    const absl::StatusOr<FieldId> id =
        AddField(component, {std::string(name), TypeOf<T>(), kIsList<T>, std::move(options)});
    if (!id.ok()) return id.status();
    return Field<T>{*id};
  }
  absl::StatusOr<FieldId> AddField(std::string_view component, FieldSpec field);
  absl::StatusOr<ComponentId> AddComponent(std::string_view name);
  const Schema& schema() const;  // The header's, with all that has been added.

  // Adds a track from the next Commit on, and returns its id. `track.id` is ignored.
  absl::StatusOr<TrackId> AddTrack(Track track);
  // Takes effect with the next Commit or End.
  absl::Status SetTag(std::string key, std::string value);
  // Lets the clip's viewers play it, and replaces any clip of the same name. It takes effect with
  // the next Commit or End, and the clip may end in the future.
  //
  // With a filter, the clip is encoded afresh from the public state tracks. It then has only the
  // entities that the filter keeps, and the events that name their players and no others.
  absl::Status Share(SharedClip clip, EntityFilter keeps = nullptr);
  // Says that the ticks between the last Commit and the next were lost, and not merely skipped.
  void MarkGap() { step_.after_gap = true; }
  // Completes the match.
  void End();

  // Blocks until all that was committed is acknowledged. It gives up once the sink has made no
  // progress for as long as `timeout`.
  absl::Status Flush(Duration timeout = kPatience);
  // For importers, which outrun any game: blocks until there is no danger of dropping a window. The
  // timeout is as for Flush.
  absl::Status WaitForRoom(Duration timeout = kPatience);

  // Roughly what has yet to be acknowledged. After End, it is 0 once the whole match is stored.
  size_t pending_bytes() const;
  // Writes the pending data to one file, for `reel import`. It does not wait for the service, and
  // it works even once recording has stopped.
  absl::Status SavePending(const std::filesystem::path& path);

  // Not OK once recording has stopped for good. An outage of the service is not such a failure.
  absl::Status status() const;
  // The latest problem that did not stop the recording, such as a spool that cannot be written, a
  // token that is refused, or a tick that was left out. OK if there has been none.
  absl::Status warning() const;
  uint64_t dropped_windows() const;

 private:
  struct Impl;

  // Makes the current tick's deltas declare the schema if it has grown, or if their track is new.
  absl::Status DeclareGrowth();

  Step step_;
  Delta unknown_track_;  // Collects changes to a track that does not exist.
  std::unique_ptr<Impl> impl_;
};

}  // namespace reel
