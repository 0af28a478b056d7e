// From a value to its level and its place on a lattice, and back. All is integer arithmetic, but
// for the one product and quotient that turn a count of steps into its value.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

#include "core/codec/window/params.h"
#include "reel/value.h"

namespace reel::codec {

// An IEEE 754 format, by its bits.
template <int kFraction, int kExponent>
struct Real {
  static constexpr uint64_t kSign = uint64_t{1} << (kFraction + kExponent);
  static constexpr uint64_t kOne = uint64_t{1} << kFraction;
  static constexpr int kBias = (1 << (kExponent - 1)) - 1;

  // Places rise with the value, and -0 lies just below 0.
  static uint64_t Place(uint64_t word) { return (word & kSign) != 0 ? ~(word ^ kSign) : word; }
  static uint64_t AtPlace(uint64_t place) {
    return place >> 63 != 0 ? (~place & (kSign - 1)) | kSign : place & (kSign - 1);
  }

  // The value times 2^point, toward zero. What does not fit, or is no number, has the level 0.
  static int32_t Level(uint64_t word, int point) {
    const int top = static_cast<int>((word & (kSign - 1)) >> kFraction) - kBias + point;
    if (top < 0 || top > 30) return 0;
    const auto size =
        static_cast<int32_t>((word << (63 - kFraction) | uint64_t{1} << 63) >> (63 - top));
    return (word & kSign) != 0 ? -size : size;
  }

  // The place of level / 2^point, with halves rounded away from zero.
  static uint64_t PlaceOfLevel(int32_t level, int point) {
    if (level == 0) return 0;
    const uint64_t size = level < 0 ? 0 - static_cast<uint64_t>(int64_t{level}) : level;
    const int top = std::bit_width(size) - 1;
    const uint64_t fraction = ((size << (62 - top) >> (61 - kFraction)) + 1) >> 1;
    const uint64_t place = (static_cast<uint64_t>(top - point + kBias - 1) << kFraction) + fraction;
    return level < 0 ? ~place : place;
  }
};

using Float = Real<23, 8>;
using Double = Real<52, 11>;

// A float's bits as a double's. Exact for zeros and normal numbers, which are all that it is used
// for.
inline uint64_t Widen(uint64_t word) {
  const uint64_t size = word & (Float::kSign - 1);
  return (word >> 31 << 63) |
         (size == 0 ? 0 : (size << 29) + (uint64_t{Double::kBias - Float::kBias} << 52));
}

inline uint64_t Narrow(uint64_t word) {
  const uint64_t size = word & (Double::kSign - 1);
  return (word >> 63 << 31) |
         (size == 0 ? 0
                    : ((size >> 29) - (uint64_t{Double::kBias - Float::kBias} << 23)) &
                          (Float::kSign - 1));
}

inline int32_t LevelOf(FieldType type, int point, uint64_t word) {
  if (type == FieldType::kFloat) return Float::Level(word, point);
  return type == FieldType::kDouble ? Double::Level(word, point) : static_cast<int32_t>(word);
}

// value * gain / 2^shift, with halves rounded up.
inline int64_t Scaled(int32_t value, int32_t gain, int shift) {
  return (int64_t{value} * gain + static_cast<int64_t>(uint64_t{1} << shift >> 1)) >> shift;
}

inline uint64_t ValueAt(const Lattice& lattice, FieldType type, uint64_t place) {
  switch (lattice.kind) {
    case Lattice::Kind::kSteps: {
      double value = static_cast<int32_t>(place) * lattice.times;
      if (lattice.over != 1) value /= lattice.over;  // Dividing is slow.
      return type == FieldType::kFloat ? ToWord(static_cast<float>(value)) : ToWord(value);
    }
    case Lattice::Kind::kFloats:
      return type == FieldType::kFloat ? Float::AtPlace(place) : Widen(Float::AtPlace(place));
    case Lattice::Kind::kDoubles:
      return Double::AtPlace(place);
    default:
      return place;
  }
}

// For any lattice but one of steps: the value's place, or one near it if it has none.
inline uint64_t PlaceNear(const Lattice& lattice, FieldType type, uint64_t word) {
  if (lattice.kind == Lattice::Kind::kIntegers) return word;
  if (lattice.kind == Lattice::Kind::kDoubles) return Double::Place(word);
  return Float::Place(type == FieldType::kFloat ? word : Narrow(word));
}

// Only an encoder needs this. It gives nothing unless the value is on the lattice, to the bit.
inline std::optional<uint64_t> PlaceOf(const Lattice& lattice, FieldType type, uint64_t word) {
  uint64_t place = 0;
  if (lattice.kind == Lattice::Kind::kSteps) {
    const double steps = ToNumber(type, word) * lattice.over / lattice.times;
    if (!(std::abs(steps) < INT32_MAX)) return std::nullopt;
    place = static_cast<int64_t>(steps + (steps < 0 ? -0.5 : 0.5));
  } else {
    place = PlaceNear(lattice, type, word);
  }
  return ValueAt(lattice, type, place) == word ? std::optional(place) : std::nullopt;
}

}  // namespace reel::codec
