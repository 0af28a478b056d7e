// Binarisation: coding whole numbers as series of binary decisions.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/codec/window/range_coder.h"

namespace reel::codec {

template <class Coder>
bool CodeFlag(Coder& coder, Probability& probability, bool flag) {
  coder.Bit(probability, flag);
  return flag;
}

template <class Coder>
uint64_t CodeRaw(Coder& coder, int bits, uint64_t value) {
  coder.Raw(bits, value);
  return bits < 64 ? value & ((uint64_t{1} << bits) - 1) : value;
}

// Codes the low `bits` bits of a value from the top, each in the context of those above it.
// `tree` has 2^bits probabilities, of which the first is unused.
template <class Coder>
uint32_t CodeTree(Coder& coder, Probability* tree, int bits, uint32_t value) {
  uint32_t node = 1;
  for (int i = bits - 1; i >= 0; --i) {
    const bool bit = CodeFlag(coder, tree[node], value >> i & 1);
    node = 2 * node + bit;
  }
  return node - (1U << bits);
}

// For any 64-bit number, which is coded as its bit width in unary, and then its bits. It learns the
// probability of each number below 2^kExactBits. For a larger one, only the width is modelled.
template <int kExactBits>
struct NumberModel {
  static constexpr int kWidths = 16;

  std::array<Probability, kWidths> wider;  // The last serves all further widths.
  std::array<Probability, 1 << kExactBits> exact;
};

template <class Coder, int kExactBits>
uint64_t CodeNumber(Coder& coder, NumberModel<kExactBits>& model, uint64_t value) {
  const int actual_width = std::bit_width(value);
  int width = 0;
  while (width < 64 &&
         CodeFlag(coder, model.wider[std::min(width, model.kWidths - 1)], width < actual_width)) {
    ++width;
  }
  if (width < 2) return width;
  const uint64_t top = uint64_t{1} << (width - 1);
  if (width > kExactBits) return top | CodeRaw(coder, width - 1, value);
  return top | CodeTree(coder, &model.exact[top], width - 1, value);
}

// Codes a number in two's complement by its zigzag order: 0, -1, 1, -2, 2 and so on.
template <class Coder, int kExactBits>
uint64_t CodeSigned(Coder& coder, NumberModel<kExactBits>& model, uint64_t value) {
  const uint64_t zigzag = CodeNumber(coder, model, value << 1 ^ (0 - (value >> 63)));
  return zigzag >> 1 ^ (0 - (zigzag & 1));
}

}  // namespace reel::codec
