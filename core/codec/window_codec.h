// Frames to payloads and back, a window at a time. Chunks, tracks and envelopes are others' work.
//
// A window opens with a keyframe and decodes with nothing but its baseline. Its chunks share what
// the codec learns, so they decode only in order.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "reel/delta.h"
#include "reel/frame.h"

namespace reel {

// What Envelope::codec says of the payloads that these classes write.
inline constexpr uint32_t kStateCodec = 1;

class WindowEncoder {
 public:
  // `window_ticks` is how long a window usually lasts.
  WindowEncoder(const Schema& schema, Tick window_ticks);
  ~WindowEncoder();

  // Starts a window that `frame` will open. Gives a new baseline if it is time for one, which this
  // window and those after it then need.
  std::optional<std::string> StartWindow(const Frame& frame);
  // The frame is either the window's first, or one delta on from the frame before.
  void Encode(const Frame& frame);
  // Gives the frames encoded since the last call.
  std::string FinishChunk();
  size_t chunk_bytes() const;  // So far.

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

class WindowDecoder {
 public:
  explicit WindowDecoder(const Schema& schema);
  ~WindowDecoder();

  absl::Status SetBaseline(std::string_view payload);
  void StartWindow(bool from_baseline);
  void StartChunk(std::string payload, TickRange ticks);
  // The tick of the chunk's next frame, if it has another.
  std::optional<Tick> next_tick() const;
  // Appends that frame's changes and events. After a failure, the rest of the window is lost.
  absl::Status Decode(Delta& delta);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace reel
