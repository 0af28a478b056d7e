// A client's two clocks, both steered by when snapshots arrive.
//
//              playhead        newest snapshot          server, now          commands
//   ticks  ───────┼───────────────────┼──────────────────────┼───────────────────┼──────▶
//                 ╰── interpolation ──╯╰──── half a ping ────╯╰── half a ping, ──╯
//                         delay                                  and the buffer
//
// Neither jumps unless it is far out. Each runs up to 5% fast or slow until it is where it should
// be.
#pragma once

#include <algorithm>
#include <optional>

#include "engine/net.h"

namespace reel::engine {

// A margin, in frames, that grows each time it proves too small, and shrinks again once it has been
// large enough for a while.
class AdaptiveMargin {
 public:
  explicit AdaptiveMargin(double minimum) : minimum_(minimum), frames_(minimum) {}

  void Grow(double frames) {
    frames_ = std::min(frames_ + frames, kMaxMargin);
    frames_since_growth_ = 0;
  }
  void Advance(double elapsed_frames) {
    frames_since_growth_ += elapsed_frames;
    if (frames_since_growth_ > kShrinkDelay) {
      frames_ = std::max(minimum_, frames_ - elapsed_frames * kShrinkRate);
    }
  }
  double frames() const { return frames_; }

 private:
  static constexpr double kShrinkDelay = FramesIn(std::chrono::seconds(2));
  static constexpr double kShrinkRate = 0.025;

  double minimum_;
  double frames_;
  double frames_since_growth_ = 0;
};

class ClientClocks {
 public:
  static constexpr Time kShortFrame = Time(15'200);
  static constexpr Time kLongFrame = Time(16'800);

  ClientClocks(Tick snapshot, Time ping, Time now);

  // `starved` counts the inputs that the server has newly had to repeat.
  void OnSnapshot(Tick tick, Time ping, int64_t starved, Time now);
  void Advance(Time now);
  // The next tick to give an input for, if one is due. After a jump, some are passed over.
  std::optional<Tick> TakeCommandFrame();

  double commands() const { return commands_.position(); }
  double playhead() const { return playhead_; }
  Time frame() const { return frame_; }
  double buffer() const { return buffer_.frames(); }
  double delay() const { return delay_.frames(); }

 private:
  // The tick of a snapshot that would arrive just now.
  double Arriving() const { return FramesIn(now_) + offset_; }
  double CommandTarget() const { return Arriving() + FramesIn(ping_) + buffer(); }
  void SteerCommands();

  Time now_;
  Time ping_;
  Tick newest_;
  double offset_;
  AdaptiveMargin buffer_{1.25};  // One frame, plus the steering's tolerance.
  AdaptiveMargin delay_{2};
  FrameClock commands_;
  Tick taken_ = -1;
  Time frame_ = kFrame;
  double playhead_;
};

}  // namespace reel::engine
