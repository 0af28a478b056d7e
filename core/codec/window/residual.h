// By how much a guess missed: whether at all, the width of the miss, its sign, and its bits.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "core/codec/window/numbers.h"

namespace reel::codec {

// What a slot's last misses were like.
struct Misses {
  uint8_t width = 0;   // A running mean, in halves of a bit.
  uint8_t hits = 0;    // A bit for each of the last two guesses: was it exact?
  bool under = false;  // Whether the last miss was below its guess.
};

struct MissModel {
  static constexpr int kBands = 10;
  static constexpr int kStrides = 4;
  static constexpr int kExactWidth = 4;
  static constexpr int kTopWidths = 8;

  struct Band {
    std::array<Chance, 4> hit;
    Chance wider;
    std::array<std::array<Chance, kStrides>, 2> further;  // Narrower, and wider.
  };

  std::array<Band, kBands> bands;  // By the width that is expected.
  std::array<Chance, 4> under;
  std::array<Chance, 1 << kExactWidth> exact;
  std::array<Chance, kTopWidths> top;  // The bit after the leading one, of a wider miss.
};

// The width is counted outward from the expected one, so that it takes few decisions whether a
// field misses by two bits or by twenty.
template <class Coder>
int CodeWidth(Coder& coder, MissModel::Band& band, int expected, int wanted) {
  const bool wider = CodeFlag(coder, band.wider, wanted > expected);
  const int stride = wider ? 1 : -1;
  const int end = wider ? 64 : 1;
  int width = std::min(64, expected + (wider ? 1 : 0));
  for (int i = 0; width != end && CodeFlag(coder, band.further[wider][i], width != wanted);
       width += stride) {
    i = std::min(i + 1, MissModel::kStrides - 1);
  }
  return width;
}

// `falling` says whether the value's last move was downward.
template <class Coder>
uint64_t CodeMiss(Coder& coder, MissModel& model, Misses& past, bool falling, uint64_t miss) {
  static constexpr std::array<uint8_t, 17> kBandOf = {0, 0, 1, 2, 3, 4, 5, 6, 6,
                                                      7, 7, 7, 8, 8, 8, 8, 9};
  const int expected = std::max(1, past.width / 2);
  MissModel::Band& band = model.bands[kBandOf[std::min(expected, 16)]];
  const bool hit = CodeFlag(coder, band.hit[past.hits], miss == 0);
  past.hits = (2 * past.hits + hit) % 4;
  if (hit) return 0;

  uint64_t size = miss >> 63 != 0 ? 0 - miss : miss;
  const int width = CodeWidth(coder, band, expected, std::bit_width(size));
  past.width = (past.width + 2 * width + 1) / 2;
  past.under = CodeFlag(coder, model.under[2 * past.under + falling], miss >> 63 != 0);
  const uint64_t top = uint64_t{1} << (width - 1);
  if (width <= MissModel::kExactWidth) {
    size = top | CodeTree(coder, &model.exact[top], width - 1, size);
  } else {
    Chance& next = model.top[std::min(width - MissModel::kExactWidth, MissModel::kTopWidths) - 1];
    const uint64_t half = CodeFlag(coder, next, (size & top / 2) != 0) ? top / 2 : 0;
    size = top | half | CodeRaw(coder, width - 2, size);
  }
  return past.under ? 0 - size : size;
}

}  // namespace reel::codec
