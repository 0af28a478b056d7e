#pragma once

#include <cstdint>
#include <random>

namespace arena {

// Seeded random numbers. Unlike the standard's distributions, they are the same in every library.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  float Between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 40) * 0x1p-24F;
  }
  bool Chance(float probability) { return Between(0, 1) < probability; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace arena
