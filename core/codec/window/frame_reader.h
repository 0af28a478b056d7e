// The frames of one window, out of its chunks' payloads.
#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "core/codec/window/frame_coder.h"

namespace reel::codec {

template <class Coder>
class FrameReader {
 public:
  // The baseline must outlive the reader.
  FrameReader(const Layout& layout, const Baseline& baseline) : walk_(coder_, layout, baseline) {}

  Coder& coder() { return coder_; }

  // The payload must last until its frames have been read.
  void StartChunk(std::string_view payload, TickRange ticks) {
    coder_.Start(payload);
    if (last_tick_) walk_.state().SetTickGap(ticks.from - *last_tick_);
    next_tick_ = ticks.from;
    last_tick_ = ticks.to;
    frames_ = 0;
  }

  std::optional<Tick> next_tick() const { return next_tick_; }

  // Appends the frame at next_tick(). Fails on what no writer would write.
  bool Read(Delta& delta) {
    const Tick tick = *std::exchange(next_tick_, std::nullopt);
    const bool keyframe = std::exchange(at_keyframe_, false);
    if (keyframe) delta.MakeKeyframe();
    if (++frames_ > kMaxFramesPerChunk || !walk_.Walk(no_script_, keyframe, &delta) ||
        coder_.overrun())
      return false;
    for (Event& event : delta.events()) {
      event.tick = tick;
      if (!Validate(event).ok()) return false;
    }
    if (tick == *last_tick_) return true;
    const uint64_t gap = walk_.TickGap(0);
    if (gap == 0 || gap > static_cast<uint64_t>(*last_tick_ - tick)) return false;
    next_tick_ = tick + static_cast<Tick>(gap);
    return true;
  }

 private:
  Coder coder_;
  FrameWalk<Coder> walk_;
  Script no_script_;
  bool at_keyframe_ = true;
  std::optional<Tick> next_tick_;
  std::optional<Tick> last_tick_;  // Of the chunk.
  size_t frames_ = 0;              // Read from it so far.
};

extern template class FrameWalk<RangeReader>;

}  // namespace reel::codec
