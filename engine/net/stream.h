// A writer and a reader with the same methods, so that one function describes a message to both
// and the two cannot drift apart. A reader that meets bad bytes stops being ok, and gives zeros.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/base/little_endian.h"

namespace reel::engine {

// A variant that holds the default of its alternative at `index`, ready to be read into.
template <class Variant, size_t kIndex = 0>
Variant DefaultAlternative(size_t index) {
  if constexpr (kIndex + 1 < std::variant_size_v<Variant>) {
    if (index != kIndex) return DefaultAlternative<Variant, kIndex + 1>(index);
  }
  return Variant(std::in_place_index<kIndex>);
}

class ByteWriter {
 public:
  static constexpr bool kReads = false;

  // Seven bits a byte, with the sign in the lowest, so that small numbers of either sign are short.
  void Int(int64_t value) {
    uint64_t bits = (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
    while (bits >= 0x80) {
      bytes_.push_back(static_cast<char>(bits | 0x80));
      bits >>= 7;
    }
    bytes_.push_back(static_cast<char>(bits));
  }
  void Int(int64_t value, int64_t /*min*/, int64_t /*max*/) { Int(value); }
  void Word(uint64_t value) { AppendFixed(bytes_, value); }
  void Text(std::string_view text) {
    Int(std::ssize(text));
    bytes_.append(text);
  }
  // Text that is likely to come again, and then costs a byte.
  void Name(const std::string& name) {
    const auto known = std::ranges::find(names_, name);
    Int(known - names_.begin());
    if (known != names_.end()) return;
    names_.push_back(name);
    Text(name);
  }
  void Size(const auto& list, size_t /*max*/) { Int(std::ssize(list)); }

  std::string Take() { return std::move(bytes_); }

 private:
  std::string bytes_;
  std::vector<std::string> names_;
};

class ByteReader {
 public:
  static constexpr bool kReads = true;

  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  void Int(int64_t& value) {
    uint64_t bits = 0;
    for (int shift = 0;; shift += 7) {
      if (!Require(!rest_.empty() && shift < 64)) break;
      const auto byte = static_cast<uint8_t>(Bytes(1)[0]);
      bits |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) break;
    }
    value = ok_ ? static_cast<int64_t>((bits >> 1) ^ -(bits & 1)) : 0;
  }
  void Int(int64_t& value, int64_t min, int64_t max) {
    Int(value);
    if (!Require(value >= min && value <= max)) value = min;
  }
  void Word(uint64_t& value) {
    const std::string_view bytes = Bytes(sizeof(value));
    value = ok_ ? ReadFixed<uint64_t>(bytes.data()) : 0;
  }
  void Text(std::string& text) { text = Bytes(Count(rest_.size())); }
  void Name(std::string& name) {
    const size_t index = Count(names_.size());
    if (index == names_.size()) Text(names_.emplace_back());
    name = names_[index];
  }
  // Each element takes a byte at least, which bounds what a short message can make it allocate.
  void Size(auto& list, size_t max) { list.resize(Count(std::min(max, rest_.size()))); }

  size_t Count(size_t max) {
    int64_t count = 0;
    Int(count, 0, static_cast<int64_t>(max));
    return count;
  }
  // Makes the reader fail unless the condition holds. Returns ok().
  bool Require(bool condition) {
    if (!condition) ok_ = false;
    return ok_;
  }
  bool ok() const { return ok_; }
  bool finished() const { return ok_ && rest_.empty(); }

 private:
  std::string_view Bytes(size_t size) {
    if (!Require(size <= rest_.size())) return {};
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }

  std::string_view rest_;
  std::vector<std::string> names_;
  bool ok_ = true;
};

}  // namespace reel::engine
