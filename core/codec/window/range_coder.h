// A binary range coder with adaptive probabilities, in 32-bit arithmetic.
//
// RangeWriter and RangeReader have the same methods, which take the value by reference: the writer
// reads it and the reader fills it in. Everything above them is written once, as a template over
// the two, so an encoder and its decoder cannot drift apart.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace reel::codec {

// The chance that a decision is 1, learnt quickly at first and then ever more steadily.
struct Chance {
  static constexpr int kSteady = 126;

  uint16_t one = 1 << 15;  // Out of 65536.
  uint16_t seen = 0;

  // The share of the range that goes to 1, out of 32768. It is never nothing or everything.
  uint32_t Share() const { return one >> 1 | 1; }

  void Learn(bool bit) {
    // Each entry has the rate in its low half, and the next count in its high one.
    static constexpr auto kSteps = [] {
      std::array<uint32_t, kSteady + 1> steps{};
      for (int n = 0; n <= kSteady; ++n)
        steps[n] = 32768 / (n + 2) | std::min(n + 1, kSteady) << 16;
      return steps;
    }();
    const uint32_t step = kSteps[seen];
    one += ((-static_cast<int32_t>(bit) & 65535) - one) * static_cast<uint16_t>(step) >> 15;
    seen = step >> 16;
  }
};

inline constexpr uint32_t kRangeFloor = 1 << 24;
inline constexpr int kRawBitsAtOnce = 12;

class RangeWriter {
 public:
  static constexpr bool kWrites = true;

  void Bit(Chance& chance, const bool& bit) {
    const uint32_t split = (range_ >> 15) * chance.Share();
    const uint32_t zero = static_cast<uint32_t>(bit) - 1;
    Narrow(split & zero, split + ((range_ - 2 * split) & zero));
    chance.Learn(bit);
  }

  // The low `count` bits of `value`, each as likely 0 as 1.
  void Raw(int count, const uint64_t& value) {
    while (count > 0) {
      const int now = std::min(count, kRawBitsAtOnce);
      count -= now;
      const uint32_t width = range_ >> now;
      Narrow(width * static_cast<uint32_t>(value >> count & ((1U << now) - 1)), width);
    }
  }

  // The walks also say what the next bits are spent on, and what they are about to tell. Only the
  // coders that measure and learn take any notice.
  void Charge(size_t /*account*/) {}
  void Observe(const auto&... /*what*/) {}

  size_t size() const { return bytes_.size(); }

  // Ends on the one byte that lands in the range when zeros follow it, and starts afresh.
  std::string Finish() {
    Narrow((0 - low_) % kRangeFloor, kRangeFloor);
    Settle();
    if (low_ != 0) bytes_ += static_cast<char>(low_ >> 24);
    return std::exchange(*this, {}).bytes_;
  }

 private:
  void Narrow(uint32_t offset, uint32_t width) {
    low_ += offset;
    range_ = width;
    if (range_ < kRangeFloor) [[unlikely]] {
      Settle();
    }
  }

  // Carries into the bytes already written, and writes those that the range has moved past.
  [[gnu::noinline]] void Settle() {
    if (low_ >> 32 != 0) {
      for (auto byte = bytes_.rbegin(); (*byte = static_cast<char>(*byte + 1)) == 0;) ++byte;
    }
    for (low_ &= UINT32_MAX; range_ < kRangeFloor; range_ <<= 8) {
      bytes_ += static_cast<char>(low_ >> 24);
      low_ = low_ << 8 & UINT32_MAX;
    }
  }

  uint64_t low_ = 0;
  uint32_t range_ = UINT32_MAX;
  std::string bytes_;
};

class RangeReader {
 public:
  static constexpr bool kWrites = false;

  explicit RangeReader(std::string_view bytes = {}) { Start(bytes); }

  void Start(std::string_view bytes) {
    end_ = bytes.data() + bytes.size();
    offset_ = -std::ssize(bytes);
    range_ = UINT32_MAX;
    for (int i = 0; i < 4; ++i) code_ = code_ << 8 | NextByte();
  }

  void Charge(size_t /*account*/) {}

  void Bit(Chance& chance, bool& bit) {
    const uint32_t split = (range_ >> 15) * chance.Share();
    bit = code_ < split;
    // By masks, because the compiler would otherwise branch on what cannot be foreseen.
    const uint32_t zero = static_cast<uint32_t>(bit) - 1;
    code_ -= split & zero;
    range_ = split + ((range_ - 2 * split) & zero);
    chance.Learn(bit);
    Refill();
  }

  void Raw(int count, uint64_t& value) {
    for (value = 0; count > 0; count -= kRawBitsAtOnce) {
      const int now = std::min(count, kRawBitsAtOnce);
      range_ >>= now;
      const uint32_t digit = std::min(code_ / range_, (1U << now) - 1);
      code_ -= digit * range_;
      value = value << now | digit;
      Refill();
    }
  }

  // Whether more has been read than any writer of these bytes can have meant.
  bool overrun() const { return offset_ > 4; }

 protected:
  ptrdiff_t offset() const { return offset_; }
  uint32_t range() const { return range_; }

 private:
  uint32_t NextByte() { return offset_++ < 0 ? static_cast<uint8_t>(end_[offset_ - 1]) : 0; }

  void Refill() {
    while (range_ < kRangeFloor) [[unlikely]] {
      code_ = code_ << 8 | NextByte();
      range_ <<= 8;
    }
  }

  const char* end_ = nullptr;
  ptrdiff_t offset_ = 0;  // Of the next byte, from the end. Zeros follow the end.
  uint32_t code_ = 0;
  uint32_t range_ = UINT32_MAX;
};

}  // namespace reel::codec
