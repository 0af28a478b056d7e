// The frames of one window, into any coder that writes.
#pragma once

#include <optional>

#include "core/codec/window/frame_coder.h"

namespace reel::codec {

template <class Coder>
class FrameWriter {
 public:
  // The baseline must outlive the writer.
  FrameWriter(Coder& coder, const Layout& layout, const Baseline& baseline)
      : layout_(layout), walk_(coder, layout, baseline) {}

  State& state() { return walk_.state(); }
  Model& model() { return walk_.model(); }

  // A chunk's first tick is in its envelope, and the others are coded.
  void Write(const Frame& frame, bool keyframe, bool opens_chunk = true) {
    if (!keyframe) {
      const uint64_t gap = frame.tick() - last_tick_;
      opens_chunk ? state().SetTickGap(gap) : static_cast<void>(walk_.TickGap(gap));
    }
    last_tick_ = frame.tick();
    Script& script = scripts_.Write(layout_, state(), frame, keyframe);
    walk_.Walk(script, keyframe, nullptr);
    for (const Spawn& spawn : script.spawns) scripts_.Spawned(spawn.id, *spawn.handle);
  }

 private:
  const Layout& layout_;
  FrameWalk<Coder> walk_;
  ScriptWriter scripts_;
  Tick last_tick_ = 0;
};

extern template class FrameWalk<RangeWriter>;

}  // namespace reel::codec
