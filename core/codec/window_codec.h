// The state codec, which turns frames into payloads and back, a window at a time. It knows nothing
// of envelopes or tracks.
//
// A window opens with a keyframe and decodes with nothing but its baseline. docs/format.md says
// what the bytes mean. To read the code, start at window/frame_coder.h.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/codec/payload_decoder.h"
#include "reel/frame.h"

namespace reel {

// For one thread at a time. It trains baselines on a thread of its own, which StartWindow and the
// destructor may wait for.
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
  // Gives the payload of the frames encoded since the last call. Requires: there is at least one.
  std::string FinishChunk();
  size_t chunk_bytes() const;  // The size of that payload so far.

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

std::unique_ptr<PayloadDecoder> NewWindowDecoder(const Schema& schema);

}  // namespace reel
