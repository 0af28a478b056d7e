// One track of a recording: its encoder, and the numbering of its chunks.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"

#include "reel/delta.h"
#include "reel/sink.h"

namespace reel {

// What a match's tracks share.
struct Recording {
  MatchHeader header;
  WriterId writer = 0;
  Tick window_ticks = 0;
  ChunkSink& sink;
};

// Where a tick falls among the match's windows.
enum class Edge { kOpens, kWithin, kDropped };

class TrackWriter {
 public:
  virtual ~TrackWriter() = default;

  // It must be called for every tick, even those that are dropped. It may alter the delta.
  virtual absl::Status Write(Tick tick, Delta& delta, Edge edge) = 0;
  // Leaves out a number, which is how readers learn of a gap. No chunk may be open.
  virtual void MarkGap() { ++place_.number; }
  absl::Status CloseChunk();

  Notes& notes() { return notes_; }  // For the next chunk.
  bool chunk_is_full() const;

 protected:
  TrackWriter(const Recording& recording, Track track, uint32_t codec);

  virtual size_t chunk_bytes() const = 0;
  virtual std::string FinishChunk() = 0;

  const Track& track() const { return track_; }
  void OpenWindow(Tick tick);
  // Sends a baseline for the window that was just opened, and for those after it.
  absl::Status SendBaseline(std::string_view payload);
  void AddToChunk(Tick tick);

 private:
  absl::Status Send(Envelope envelope, std::string_view payload);

  ChunkSink& sink_;
  Track track_;
  Envelope place_;  // Of the open chunk, or the next.
  Notes notes_;
  size_t ticks_ = 0;  // In the open chunk.
};

// The recording must outlive the writer.
std::unique_ptr<TrackWriter> NewStateWriter(const Recording& recording, const Track& track);
std::unique_ptr<TrackWriter> NewPacketWriter(const Recording& recording, const Track& track);

}  // namespace reel
