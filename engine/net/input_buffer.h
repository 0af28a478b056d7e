// One player's inputs on the server, each waiting for its tick. One is used a tick however fast
// they come, so a client gains nothing by running fast.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "engine/net.h"

namespace reel::engine {

class InputBuffer {
 public:
  // Further ahead than loss and jitter can explain.
  static constexpr Tick kDepth = 32;

  static bool Fits(Tick first, size_t count, Tick now) {
    return count == 0 || first + static_cast<Tick>(count) - 1 <= now + kDepth;
  }

  // They must fit. The first word on a tick stands, and a tick that is past is ignored.
  void Add(Tick first, std::span<const Input> inputs, Tick now) {
    for (Tick tick = first; const Input input : inputs) {
      if (tick > std::max(newest_, now)) slots_[tick % kDepth] = {tick, input};
      if (newest_ < 0) begins_ = tick;
      newest_ = std::max(newest_, tick++);
    }
  }

  Input Take(Tick tick) {
    const auto& [held, input] = slots_[tick % kDepth];
    if (held == tick) return last_ = input;
    if (newest_ >= 0 && tick >= begins_) ++starvations_;
    return last_;
  }

  Tick newest() const { return newest_; }
  int64_t starvations() const { return starvations_; }

 private:
  struct Slot {
    Tick tick = -1;
    Input input = 0;
  };

  std::array<Slot, kDepth> slots_;
  Tick begins_ = 0;  // The tick of the first input of all.
  Tick newest_ = -1;
  Input last_ = 0;
  int64_t starvations_ = 0;
};

}  // namespace reel::engine
