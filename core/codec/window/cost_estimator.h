// Estimates what decisions would cost, for an encoder that is comparing modes.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/codec/window/range_coder.h"

namespace reel::codec {

inline constexpr uint32_t kCostPerBit = 256;

// A coder that writes nothing and updates no probability. Its total is in 1/kCostPerBit bits.
class CostEstimator {
 public:
  static constexpr bool kEncodes = true;

  void Bit(const Probability& probability, bool bit) {
    total_ += kCosts[(bit ? probability.one : 65535 - probability.one) >> 8];
  }
  void Raw(int count, uint64_t /*value*/) { total_ += count * kCostPerBit; }
  uint32_t total() const { return total_; }

 private:
  // Entry i is -log2((i + 1/2) / 256). It is computed a bit at a time by squaring, so that it is
  // the
  // same on every machine.
  static constexpr auto kCosts = [] {
    std::array<uint16_t, 256> costs{};
    for (uint32_t i = 0; i < costs.size(); ++i) {
      uint32_t log = std::bit_width(2 * i + 1) - 1;
      uint64_t rest = uint64_t{2 * i + 1} << (30 - log);
      for (uint32_t scale = 1; scale < kCostPerBit; scale *= 2) {
        rest = rest * rest >> 30;
        log = 2 * log + (rest >> 31);
        rest >>= rest >> 31;
      }
      costs[i] = 9 * kCostPerBit - log;
    }
    return costs;
  }();

  uint32_t total_ = 0;
};

}  // namespace reel::codec
