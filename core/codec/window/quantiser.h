// Converts a value to its level and to its index in a quantiser, and back. params.h defines both.
//
// Every machine must get the same result, so all of it is integer arithmetic, except for the one
// product and quotient that turn a count of steps into its value.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

#include "core/codec/window/params.h"
#include "reel/value.h"

namespace reel::codec {

// Works on the bits of an IEEE 754 format.
template <int kFractionBits, int kExponentBits>
struct FloatFormat {
  static constexpr uint64_t kSign = uint64_t{1} << (kFractionBits + kExponentBits);
  static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;

  // Indexes rise with the value, and that of -0 lies just below that of 0.
  static uint64_t ToIndex(uint64_t word) { return (word & kSign) != 0 ? ~(word ^ kSign) : word; }
  static uint64_t FromIndex(uint64_t index) {
    return index >> 63 != 0 ? (~index & (kSign - 1)) | kSign : index & (kSign - 1);
  }

  // The value times 2^point, rounded toward zero. It is 0 for NaN, and if it would not fit.
  static int32_t Level(uint64_t word, int point) {
    const int top_bit = static_cast<int>((word & (kSign - 1)) >> kFractionBits) - kBias + point;
    if (top_bit < 0 || top_bit > 30) return 0;
    const uint64_t significand = word << (63 - kFractionBits) | uint64_t{1} << 63;
    const auto magnitude = static_cast<int32_t>(significand >> (63 - top_bit));
    return (word & kSign) != 0 ? -magnitude : magnitude;
  }

  // The index of level / 2^point, with halves rounded away from zero.
  static uint64_t IndexOfLevel(int32_t level, int point) {
    if (level == 0) return 0;
    const uint64_t magnitude = level < 0 ? 0 - static_cast<uint64_t>(int64_t{level}) : level;
    const int top_bit = std::bit_width(magnitude) - 1;
    const uint64_t significand = ((magnitude << (62 - top_bit) >> (61 - kFractionBits)) + 1) >> 1;
    // The significand's leading 1 adds one to the exponent.
    const auto exponent = static_cast<uint64_t>(top_bit - point + kBias - 1);
    const uint64_t index = (exponent << kFractionBits) + significand;
    return level < 0 ? ~index : index;
  }
};

using Float = FloatFormat<23, 8>;
using Double = FloatFormat<52, 11>;

inline constexpr uint64_t kBiasDifference = Double::kBias - Float::kBias;

// Exact for zeros and normal numbers, which are all that it is used for.
inline uint64_t FloatToDoubleBits(uint64_t word) {
  const uint64_t sign = word >> 31 << 63;
  const uint64_t magnitude = word & (Float::kSign - 1);
  if (magnitude == 0) return sign;
  return sign | ((magnitude << 29) + (kBiasDifference << 52));
}

inline uint64_t DoubleToFloatBits(uint64_t word) {
  const uint64_t sign = word >> 63 << 31;
  const uint64_t magnitude = word & (Double::kSign - 1);
  if (magnitude == 0) return sign;
  return sign | (((magnitude >> 29) - (kBiasDifference << 23)) & (Float::kSign - 1));
}

inline int32_t LevelOf(FieldType type, int point, uint64_t word) {
  if (type == FieldType::kFloat) return Float::Level(word, point);
  return type == FieldType::kDouble ? Double::Level(word, point) : static_cast<int32_t>(word);
}

// value * gain / 2^shift, with halves rounded up.
inline int64_t Scaled(int32_t value, int32_t gain, int shift) {
  return (int64_t{value} * gain + static_cast<int64_t>(uint64_t{1} << shift >> 1)) >> shift;
}

// Gives the word of the value that has this index.
inline uint64_t Dequantise(const Quantiser& quantiser, FieldType type, uint64_t index) {
  switch (quantiser.kind) {
    case Quantiser::Kind::kSteps: {
      double value = static_cast<int32_t>(index) * quantiser.times;
      if (quantiser.over != 1) value /= quantiser.over;  // Dividing is slow.
      return type == FieldType::kFloat ? ToWord(static_cast<float>(value)) : ToWord(value);
    }
    case Quantiser::Kind::kFloats: {
      const uint64_t word = Float::FromIndex(index);
      return type == FieldType::kFloat ? word : FloatToDoubleBits(word);
    }
    case Quantiser::Kind::kDoubles:
      return Double::FromIndex(index);
    default:
      return index;
  }
}

// Gives the value's index, or one near it if the quantiser lacks the value.
// Requires: the quantiser is not of steps.
inline uint64_t Quantise(const Quantiser& quantiser, FieldType type, uint64_t word) {
  if (quantiser.kind == Quantiser::Kind::kIntegers) return word;
  if (quantiser.kind == Quantiser::Kind::kDoubles) return Double::ToIndex(word);
  return Float::ToIndex(type == FieldType::kFloat ? word : DoubleToFloatBits(word));
}

// Gives nothing unless the quantiser holds the value, to the bit. Only an encoder needs this.
inline std::optional<uint64_t> QuantiseExactly(const Quantiser& quantiser, FieldType type,
                                               uint64_t word) {
  uint64_t index = 0;
  if (quantiser.kind == Quantiser::Kind::kSteps) {
    const double steps = ToNumber(type, word) * quantiser.over / quantiser.times;
    if (!(std::abs(steps) < INT32_MAX)) return std::nullopt;  // This catches NaN too.
    index = static_cast<int64_t>(steps + (steps < 0 ? -0.5 : 0.5));
  } else {
    index = Quantise(quantiser, type, word);
  }
  if (Dequantise(quantiser, type, index) != word) return std::nullopt;
  return index;
}

}  // namespace reel::codec
