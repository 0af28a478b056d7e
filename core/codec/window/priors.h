// Priors are the starting values of a window's probabilities, which otherwise start at one half.
// Without them, every window would pay again to learn what the last one knew.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/codec/window/range_coder.h"

namespace reel::codec {

// The starting value of one probability, coarsely quantised.
struct Prior {
  static constexpr int kOddsBits = 5;
  static constexpr int kConfidenceBits = 2;
  static constexpr std::array<uint16_t, 1 << kOddsBits> kOnes = {
      24,    96,    256,   560,   1050,  1800,  2900,  4400,  6400,  8900,  11900,
      15300, 19000, 22900, 26800, 30800, 34736, 38736, 42636, 46536, 50236, 53636,
      56636, 59136, 61136, 62636, 63736, 64486, 64976, 65280, 65440, 65512};
  static constexpr std::array<uint16_t, 1 << kConfidenceBits> kSeen = {4, 14, 44,
                                                                       Probability::kMaxSeen};

  uint16_t index = 0;      // Among the model's probabilities, in the order of their declaration.
  uint8_t odds = 0;        // An index into kOnes.
  uint8_t confidence = 0;  // An index into kSeen. The higher it is, the slower the adaptation.

  Probability probability() const { return {kOnes[odds], kSeen[confidence]}; }
};

// For each model, in order of index. Models are numbered as Model numbers them.
using Priors = std::vector<std::vector<Prior>>;

// `sizes` gives the number of probabilities in each model.
template <class Coder>
void CodePriors(Coder& coder, std::span<const size_t> sizes, Priors& priors);

}  // namespace reel::codec
