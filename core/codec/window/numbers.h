// Whole numbers as series of binary decisions.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/codec/window/range_coder.h"

namespace reel::codec {

template <class Coder>
bool CodeFlag(Coder& coder, Chance& chance, bool flag) {
  coder.Bit(chance, flag);
  return flag;
}

template <class Coder>
uint64_t CodeRaw(Coder& coder, int bits, uint64_t value) {
  coder.Raw(bits, value);
  return bits < 64 ? value & ((uint64_t{1} << bits) - 1) : value;
}

// The low `bits` bits of a value, from the top, each in the context of those above it.
// `tree` has 2^bits chances, of which the first is unused.
template <class Coder>
uint32_t CodeTree(Coder& coder, Chance* tree, int bits, uint32_t value) {
  uint32_t node = 1;
  for (int i = bits - 1; i >= 0; --i) node = 2 * node + CodeFlag(coder, tree[node], value >> i & 1);
  return node - (1U << bits);
}

// Any 64-bit number: its width in unary, then its bits. It learns the chance of each number below
// 2^kExactBits, and of the larger ones only the width.
template <int kExactBits>
struct NumberModel {
  static constexpr int kWidths = 16;

  std::array<Chance, kWidths> wider;  // The last serves all further widths.
  std::array<Chance, 1 << kExactBits> exact;
};

template <class Coder, int kExactBits>
uint64_t CodeNumber(Coder& coder, NumberModel<kExactBits>& model, uint64_t value) {
  const int wanted = std::bit_width(value);
  int width = 0;
  while (width < 64 &&
         CodeFlag(coder, model.wider[std::min(width, model.kWidths - 1)], width < wanted)) {
    ++width;
  }
  if (width < 2) return width;
  const uint64_t top = uint64_t{1} << (width - 1);
  if (width > kExactBits) return top | CodeRaw(coder, width - 1, value);
  return top | CodeTree(coder, &model.exact[top], width - 1, value);
}

// Signed numbers take turns with the unsigned: 0, -1, 1, -2, 2 and so on.
template <class Coder, int kExactBits>
uint64_t CodeSigned(Coder& coder, NumberModel<kExactBits>& model, uint64_t value) {
  const uint64_t folded = CodeNumber(coder, model, value << 1 ^ (0 - (value >> 63)));
  return folded >> 1 ^ (0 - (folded & 1));
}

}  // namespace reel::codec
