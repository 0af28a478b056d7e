// Frames to payloads and back, a window at a time. Chunks, tracks and envelopes are others' work.
//
// A window opens with a keyframe and decodes with nothing but its baseline. docs/format.md says
// what the bytes mean.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/codec/payload_decoder.h"
#include "reel/frame.h"

namespace reel {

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

std::unique_ptr<PayloadDecoder> NewWindowDecoder(const Schema& schema);

}  // namespace reel
