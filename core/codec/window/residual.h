// Codes a residual, which is a value's difference from its prediction: first whether it is zero,
// and then its bit width, its sign and its remaining bits.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "core/codec/window/numbers.h"

namespace reel::codec {

// A summary of a slot's recent residuals, which is the context for its next one.
struct ResidualHistory {
  uint8_t width = 0;      // A running mean of their bit widths, in halves of a bit.
  uint8_t zeros = 0;      // A bit for each of the last two, set if it was zero.
  bool negative = false;  // The sign of the last one that was not zero.
};

struct ResidualModel {
  static constexpr int kBands = 10;
  static constexpr int kWidthSteps = 4;
  static constexpr int kMaxExactWidth = 4;
  static constexpr int kSecondBitWidths = 8;

  // The probabilities that a range of expected widths share.
  struct Band {
    std::array<Probability, 4> zero;
    Probability wider;
    std::array<std::array<Probability, kWidthSteps>, 2> further;  // Narrower, and then wider.
  };

  std::array<Band, kBands> bands;
  std::array<Probability, 4> negative;
  // A residual up to kMaxExactWidth has all its bits modelled, and a wider one only its second.
  std::array<Probability, 1 << kMaxExactWidth> exact;
  std::array<Probability, kSecondBitWidths> second_bit;
};

// The width is counted outward from the expected one, so that it takes few decisions whether a
// field's residuals usually have two bits or twenty.
template <class Coder>
int CodeWidth(Coder& coder, ResidualModel::Band& band, int expected, int actual) {
  const bool wider = CodeFlag(coder, band.wider, actual > expected);
  const int stride = wider ? 1 : -1;
  const int end = wider ? 64 : 1;
  int width = std::min(64, expected + (wider ? 1 : 0));
  int step = 0;
  while (width != end && CodeFlag(coder, band.further[wider][step], width != actual)) {
    step = std::min(step + 1, ResidualModel::kWidthSteps - 1);
    width += stride;
  }
  return width;
}

// `residual` is in two's complement. `falling` says whether the value's last move was downward.
template <class Coder>
uint64_t CodeResidual(Coder& coder, ResidualModel& model, ResidualHistory& history, bool falling,
                      uint64_t residual) {
  static constexpr std::array<uint8_t, 17> kBandOfWidth = {0, 0, 1, 2, 3, 4, 5, 6, 6,
                                                           7, 7, 7, 8, 8, 8, 8, 9};
  const int expected = std::max(1, history.width / 2);
  ResidualModel::Band& band = model.bands[kBandOfWidth[std::min(expected, 16)]];
  const bool zero = CodeFlag(coder, band.zero[history.zeros], residual == 0);
  history.zeros = (2 * history.zeros + zero) % 4;
  if (zero) return 0;

  const bool negative = residual >> 63 != 0;
  uint64_t magnitude = negative ? 0 - residual : residual;
  const int width = CodeWidth(coder, band, expected, std::bit_width(magnitude));
  history.width = (history.width + 2 * width + 1) / 2;
  history.negative = CodeFlag(coder, model.negative[2 * history.negative + falling], negative);

  const uint64_t top = uint64_t{1} << (width - 1);
  if (width <= ResidualModel::kMaxExactWidth) {
    magnitude = top | CodeTree(coder, &model.exact[top], width - 1, magnitude);
  } else {
    const int context =
        std::min(width - ResidualModel::kMaxExactWidth, ResidualModel::kSecondBitWidths) - 1;
    const bool second_bit = CodeFlag(coder, model.second_bit[context], (magnitude & top / 2) != 0);
    magnitude = top | (second_bit ? top / 2 : 0) | CodeRaw(coder, width - 2, magnitude);
  }
  return history.negative ? 0 - magnitude : magnitude;
}

}  // namespace reel::codec
