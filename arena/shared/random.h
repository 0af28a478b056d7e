#pragma once

#include <cstdint>
#include <random>

namespace arena {

// The standard's distributions differ from one library to the next, and these do not.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  float Between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 40) * 0x1p-24F;
  }
  bool Chance(float probability) { return Between(0, 1) < probability; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace arena
