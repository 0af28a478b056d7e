// Decodes the frames of one window from its chunks' payloads.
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
  FrameReader(const Layout& layout, const Baseline& baseline)
      : frame_coder_(coder_, layout, baseline) {}

  Coder& coder() { return coder_; }

  // The payload must last until its frames have been read.
  void StartChunk(std::string_view payload, TickRange ticks) {
    coder_.Start(payload);
    if (last_tick_) frame_coder_.state().SetTickGap(ticks.from - *last_tick_);
    next_tick_ = ticks.from;
    last_tick_ = ticks.to;
    frames_ = 0;
  }

  std::optional<Tick> next_tick() const { return next_tick_; }

  // Appends the frame at next_tick(), which must have a value. Returns false if the input is
  // corrupt.
  bool Read(Delta& delta) {
    const Tick tick = *next_tick_;
    next_tick_.reset();
    const bool keyframe = std::exchange(at_keyframe_, false);
    if (keyframe) delta.MakeKeyframe();
    ++frames_;
    if (frames_ > kMaxFramesPerChunk) return false;
    if (!frame_coder_.CodeFrame(empty_diff_, keyframe, &delta)) return false;
    if (coder_.overrun()) return false;
    for (Event& event : delta.events()) {
      event.tick = tick;
      if (!Validate(event).ok()) return false;
    }
    if (tick == *last_tick_) return true;
    const uint64_t gap = frame_coder_.CodeTickGap(0);
    if (gap == 0 || gap > static_cast<uint64_t>(*last_tick_ - tick)) return false;
    next_tick_ = tick + static_cast<Tick>(gap);
    return true;
  }

 private:
  Coder coder_;
  FrameCoder<Coder> frame_coder_;
  FrameDiff empty_diff_;
  bool at_keyframe_ = true;
  std::optional<Tick> next_tick_;
  std::optional<Tick> last_tick_;  // The last tick of the present chunk.
  size_t frames_ = 0;              // How many have been read from the present chunk.
};

extern template class FrameCoder<RangeDecoder>;

}  // namespace reel::codec
