// Turns passing time into fixed command frames. What is left over after the last whole frame is
// carried into the next loop, so the frames keep pace with the clock however the loop is timed.
//
//   clock.Advance(Now());
//   while (clock.Take()) Simulate(clock.tick());
//
// Nothing in the engine reads a clock for itself, so a test can pass any time that it likes. A
// FrameClock is a value, with no thread rules of its own.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>

#include "reel/match.h"

namespace reel::engine {

// A moment, counted from any start, or a length of time.
using Time = std::chrono::microseconds;

inline constexpr Time kFrame = std::chrono::milliseconds(16);

constexpr double FramesIn(Time time, Time frame = kFrame) {
  return static_cast<double>(time.count()) / static_cast<double>(frame.count());
}

inline Time Now() {
  return std::chrono::floor<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

class FrameClock {
 public:
  // Any more frames than this are dropped, so that catching up cannot cause another stall.
  static constexpr double kMaxFramesOwed = 16;

  // The first frame to be taken is `first`, and is due at once.
  explicit FrameClock(Tick first = 0) : tick_(first - 1) {}

  // Counts the time since the last call in frames of this length.
  void Advance(Time now, Time frame = kFrame) {
    const Time passed = now - now_.value_or(now);
    now_ = now;
    owed_ = std::min(owed_ + FramesIn(passed, frame), kMaxFramesOwed);
  }

  // Moves on to the next tick and returns true, if a frame is due.
  bool Take() {
    if (owed_ < 1) return false;
    owed_ -= 1;
    ++tick_;
    return true;
  }

  Tick tick() const { return tick_; }  // The last tick that was taken.
  double position() const { return static_cast<double>(tick_) + owed_; }
  Time until_next() const { return std::chrono::ceil<Time>(kFrame * std::max(0.0, 1 - owed_)); }

 private:
  Tick tick_;
  double owed_ = 1;
  std::optional<Time> now_;
};

}  // namespace reel::engine
