// One track of a recording: its world, its encoder, and the numbering of its chunks.
#pragma once

#include <optional>
#include <string>

#include "absl/status/status.h"

#include "core/codec/window_codec.h"
#include "recorder/roster.h"
#include "reel/frame.h"
#include "reel/sink.h"

namespace reel {

class TrackWriter {
 public:
  TrackWriter(const MatchHeader& header, Track track, WriterId writer, Tick window_ticks,
              ChunkSink& sink);

  // Moves the world on. It must be called for every tick, even of a window that is dropped.
  absl::Status Apply(Tick tick, const Delta& delta);
  // Puts the present frame in the open chunk.
  absl::Status Encode(bool opens_window);
  absl::Status CloseChunk();
  // Leaves out a number, which is how readers learn of a gap.
  void MarkGap() { ++place_.number; }

  Notes& notes() { return notes_; }  // For the next chunk.
  bool chunk_is_full() const;

 private:
  absl::Status Send(Envelope envelope, std::string_view payload);

  const MatchHeader& header_;
  Track track_;
  ChunkSink& sink_;
  Frame frame_;
  Roster roster_;
  WindowEncoder encoder_;
  Envelope place_;  // Of the open chunk, or the next.
  Notes notes_;
  size_t frames_ = 0;  // In the open chunk.
};

}  // namespace reel
