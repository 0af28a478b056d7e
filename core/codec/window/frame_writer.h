// Encodes the frames of one window, with any coder that encodes.
#pragma once

#include <optional>

#include "core/codec/window/frame_coder.h"

namespace reel::codec {

template <class Coder>
class FrameWriter {
 public:
  // The baseline must outlive the writer.
  FrameWriter(Coder& coder, const Layout& layout, const Baseline& baseline)
      : layout_(layout), frame_coder_(coder, layout, baseline) {}

  State& state() { return frame_coder_.state(); }
  Model& model() { return frame_coder_.model(); }

  // A chunk's first tick is in its envelope, and the others are coded.
  void Write(const Frame& frame, bool keyframe, bool opens_chunk = true) {
    if (!keyframe) {
      const uint64_t gap = frame.tick() - last_tick_;
      if (opens_chunk) {
        state().SetTickGap(gap);
      } else {
        frame_coder_.CodeTickGap(gap);
      }
    }
    last_tick_ = frame.tick();
    FrameDiff& diff = differ_.Diff(layout_, state(), frame, keyframe);
    frame_coder_.CodeFrame(diff, keyframe, nullptr);
    for (const Spawn& spawn : diff.spawns) differ_.SetHandle(spawn.id, *spawn.handle);
  }

 private:
  const Layout& layout_;
  FrameCoder<Coder> frame_coder_;
  FrameDiffer differ_;
  Tick last_tick_ = 0;
};

extern template class FrameCoder<RangeEncoder>;

}  // namespace reel::codec
