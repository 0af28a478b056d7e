// A binary range coder with adaptive probabilities, in 32-bit arithmetic.
//
// RangeEncoder and RangeDecoder have the same methods, which take the value by reference: the
// encoder reads it, and the decoder fills it in. Everything above them is written once, as a
// template over a `Coder`, so an encoder and its decoder cannot drift apart. In the same way, each
// function named Code... takes the value to encode, which a decoder ignores.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace reel::codec {

// The probability that a binary decision is 1. It adapts quickly at first, and more slowly as it
// sees more decisions.
struct Probability {
  static constexpr int kMaxSeen = 126;

  uint16_t one = 1 << 15;  // Out of 65536.
  uint16_t seen = 0;       // How many decisions it has seen, up to kMaxSeen.

  // The share of the range that goes to 1, out of 32768. It is never 0 or 32768.
  uint32_t ScaledOne() const { return one >> 1 | 1; }

  void Update(bool bit) {
    // Each entry has the rate in its low half, and the next count in its high one.
    static constexpr auto kSteps = [] {
      std::array<uint32_t, kMaxSeen + 1> steps{};
      for (int n = 0; n <= kMaxSeen; ++n) {
        steps[n] = 32768 / (n + 2) | std::min(n + 1, kMaxSeen) << 16;
      }
      return steps;
    }();
    const uint32_t step = kSteps[seen];
    const int32_t target = -static_cast<int32_t>(bit) & 65535;
    one += (target - one) * static_cast<uint16_t>(step) >> 15;
    seen = step >> 16;
  }
};

inline constexpr uint32_t kMinRange = 1 << 24;
inline constexpr int kRawBitsAtOnce = 12;

class RangeEncoder {
 public:
  static constexpr bool kEncodes = true;

  void Bit(Probability& probability, const bool& bit) {
    const uint32_t split = (range_ >> 15) * probability.ScaledOne();
    const uint32_t zero_mask = static_cast<uint32_t>(bit) - 1;
    Narrow(split & zero_mask, split + ((range_ - 2 * split) & zero_mask));
    probability.Update(bit);
  }

  // Writes the low `count` bits of `value` with no model, so that each costs one bit.
  void Raw(int count, const uint64_t& value) {
    while (count > 0) {
      const int bits = std::min(count, kRawBitsAtOnce);
      count -= bits;
      const uint32_t width = range_ >> bits;
      Narrow(width * static_cast<uint32_t>(value >> count & ((1U << bits) - 1)), width);
    }
  }

  // FrameCoder also says what the next bits are spent on, and what it is about to code. Only the
  // coders that measure costs and that train take any notice.
  void AttributeTo(size_t /*category*/) {}
  void Observe(const auto&... /*what*/) {}

  size_t size() const { return bytes_.size(); }

  // Gives the bytes, and resets the encoder. A decoder reads zeros past the end, so one last byte
  // is enough to land in the range.
  std::string Finish() {
    Narrow((0 - low_) % kMinRange, kMinRange);
    Normalise();
    if (low_ != 0) bytes_ += static_cast<char>(low_ >> 24);
    return std::exchange(*this, {}).bytes_;
  }

 private:
  void Narrow(uint32_t offset, uint32_t width) {
    low_ += offset;
    range_ = width;
    if (range_ < kMinRange) [[unlikely]] {
      Normalise();
    }
  }

  // Carries into the bytes already written, and writes those that the range has moved past.
  [[gnu::noinline]] void Normalise() {
    if (low_ >> 32 != 0) {
      for (auto byte = bytes_.rbegin();; ++byte) {
        *byte = static_cast<char>(*byte + 1);
        if (*byte != 0) break;
      }
    }
    low_ &= UINT32_MAX;
    while (range_ < kMinRange) {
      bytes_ += static_cast<char>(low_ >> 24);
      low_ = low_ << 8 & UINT32_MAX;
      range_ <<= 8;
    }
  }

  uint64_t low_ = 0;
  uint32_t range_ = UINT32_MAX;
  std::string bytes_;
};

class RangeDecoder {
 public:
  static constexpr bool kEncodes = false;

  explicit RangeDecoder(std::string_view bytes = {}) { Start(bytes); }

  void Start(std::string_view bytes) {
    end_ = bytes.data() + bytes.size();
    offset_ = -std::ssize(bytes);
    range_ = UINT32_MAX;
    for (int i = 0; i < 4; ++i) code_ = code_ << 8 | NextByte();
  }

  void AttributeTo(size_t /*category*/) {}

  void Bit(Probability& probability, bool& bit) {
    const uint32_t split = (range_ >> 15) * probability.ScaledOne();
    bit = code_ < split;
    // Masks are used because the compiler would otherwise branch on an unpredictable bit.
    const uint32_t zero_mask = static_cast<uint32_t>(bit) - 1;
    code_ -= split & zero_mask;
    range_ = split + ((range_ - 2 * split) & zero_mask);
    probability.Update(bit);
    Normalise();
  }

  void Raw(int count, uint64_t& value) {
    value = 0;
    for (; count > 0; count -= kRawBitsAtOnce) {
      const int bits = std::min(count, kRawBitsAtOnce);
      range_ >>= bits;
      const uint32_t digit = std::min(code_ / range_, (1U << bits) - 1);
      code_ -= digit * range_;
      value = value << bits | digit;
      Normalise();
    }
  }

  // Whether it has read further past the end than a valid payload needs.
  bool overrun() const { return offset_ > 4; }

 protected:
  ptrdiff_t offset() const { return offset_; }
  uint32_t range() const { return range_; }

 private:
  uint32_t NextByte() {
    const uint32_t byte = offset_ < 0 ? static_cast<uint8_t>(end_[offset_]) : 0;
    ++offset_;
    return byte;
  }

  void Normalise() {
    while (range_ < kMinRange) [[unlikely]] {
      code_ = code_ << 8 | NextByte();
      range_ <<= 8;
    }
  }

  const char* end_ = nullptr;
  ptrdiff_t offset_ = 0;  // Where the next byte is, relative to `end_`. Zeros follow the end.
  uint32_t code_ = 0;
  uint32_t range_ = UINT32_MAX;
};

}  // namespace reel::codec
