// What decisions would cost, for an encoder that is weighing its choices.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/codec/window/range_coder.h"

namespace reel::codec {

inline constexpr uint32_t kPriceOfABit = 256;

// A coder that writes nothing and learns nothing.
class Pricer {
 public:
  static constexpr bool kWrites = true;

  void Bit(const Chance& chance, bool bit) {
    total_ += kPrices[(bit ? chance.one : 65535 - chance.one) >> 8];
  }
  void Raw(int count, uint64_t /*value*/) { total_ += count * kPriceOfABit; }
  uint32_t total() const { return total_; }

 private:
  // -log2 of (i + 1/2) / 256, a bit at a time by squaring, so that it is the same on every machine.
  static constexpr auto kPrices = [] {
    std::array<uint16_t, 256> prices{};
    for (uint32_t i = 0; i < prices.size(); ++i) {
      uint32_t log = std::bit_width(2 * i + 1) - 1;
      uint64_t rest = uint64_t{2 * i + 1} << (30 - log);
      for (uint32_t scale = 1; scale < kPriceOfABit; scale *= 2) {
        rest = rest * rest >> 30;
        log = 2 * log + (rest >> 31);
        rest >>= rest >> 31;
      }
      prices[i] = 9 * kPriceOfABit - log;
    }
    return prices;
  }();

  uint32_t total_ = 0;
};

}  // namespace reel::codec
