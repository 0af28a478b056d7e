// One track of a recording: its encoder, and the numbering of its chunks.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "core/model/notes.h"
#include "recorder/roster_tracker.h"
#include "reel/chunk.h"
#include "reel/delta.h"

namespace reel {

using ChunkOutput = std::function<void(const Track&, Chunk)>;

// What a match's tracks share.
struct Recording {
  MatchHeader header;
  WriterId writer = 0;
  Tick window_ticks = 0;
  ChunkOutput output;
  Roster::Absences absences = Roster::Absences::kIgnored;
  // Is told of what had to be left out, for being over a limit.
  std::function<void(const absl::Status&)> left_out = [](const absl::Status& /*what*/) {};
  // Is told of what was recorded, but looks like a mistake of the game's.
  std::function<void(const absl::Status&)> warn = [](const absl::Status& /*what*/) {};
};

// Where a tick falls among the match's windows.
enum class Edge { kOpens, kWithin, kDropped };

class TrackWriter {
 public:
  virtual ~TrackWriter() = default;

  // Both must be called for every tick, even those that are dropped. The first gives the changes to
  // the roster, which have a say in where windows begin. It may alter the delta.
  virtual absl::StatusOr<std::span<const RosterEntry>> Apply(Tick /*tick*/, Delta& /*delta*/) {
    return std::span<const RosterEntry>();
  }
  // Fails if the tick that was just applied is too large to be written.
  virtual absl::Status CheckLimits() const { return absl::OkStatus(); }
  virtual absl::Status Write(Tick tick, const Delta& delta, Edge edge) = 0;
  // From the next window on, no byte depends on what came before it. No chunk may be open.
  virtual void Forget() { place_.baseline.reset(); }
  // Leaves out a number, which is how readers learn of a gap. No chunk may be open.
  virtual void MarkGap() { ++place_.number; }
  absl::Status CloseChunk();

  const Track& track() const { return track_; }
  Notes& notes() { return notes_; }  // For the next chunk.
  bool chunk_is_full() const;

 protected:
  TrackWriter(const Recording& recording, Track track, uint32_t codec);

  const Recording& recording() const { return recording_; }

  virtual size_t chunk_bytes() const = 0;
  virtual std::string FinishChunk() = 0;

  void OpenWindow(Tick tick);
  // Sends a baseline for the window that was just opened, and for those after it.
  absl::Status SendBaseline(std::string_view payload);
  void AddToChunk(Tick tick);

 private:
  std::string TakeNotes();
  absl::Status Send(Envelope envelope, std::string_view payload);

  const Recording& recording_;
  Track track_;
  Envelope place_;  // Of the open chunk, or the next.
  Notes notes_;
  size_t ticks_ = 0;  // In the open chunk.
};

// The recording must outlive the writer.
std::unique_ptr<TrackWriter> NewStateWriter(const Recording& recording, const Track& track);
std::unique_ptr<TrackWriter> NewPacketWriter(const Recording& recording, const Track& track);

}  // namespace reel
