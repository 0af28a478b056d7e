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
  // How many ticks ahead an input may be. It is more than loss and jitter can explain.
  static constexpr Tick kDepth = 32;

  static bool Fits(Tick first, size_t count, Tick now) {
    return count == 0 || first + static_cast<Tick>(count) - 1 <= now + kDepth;
  }

  // Adds the inputs for `first` and the ticks after it. An input is ignored if its tick is past, or
  // has had one already. Requires: Fits(first, inputs.size(), now).
  void Add(Tick first, std::span<const Input> inputs, Tick now) {
    Tick tick = first;
    for (const Input input : inputs) {
      if (tick > std::max(newest_, now)) slots_[tick % kDepth] = {tick, input};
      if (newest_ < 0) first_tick_ = tick;
      newest_ = std::max(newest_, tick);
      ++tick;
    }
  }

  // If this tick's input has not come, it repeats the last one and counts a starvation.
  Input Take(Tick tick) {
    const Slot& slot = slots_[tick % kDepth];
    if (slot.tick == tick) {
      last_ = slot.input;
    } else if (newest_ >= 0 && tick >= first_tick_) {
      ++starvations_;
    }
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
  Tick first_tick_ = 0;  // The tick of the first input of all.
  Tick newest_ = -1;
  Input last_ = 0;
  int64_t starvations_ = 0;
};

}  // namespace reel::engine
