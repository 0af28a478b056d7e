// How a field's value is held: in one 64-bit word, or as bytes (a "blob") for strings and lists.
// Floats keep their bits. A list is its elements end to end: each number in eight bytes, and each
// string after a four-byte length.
//
// Games use the typed methods of Delta and Entity. This header is for code that handles any field.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "reel/schema.h"

namespace reel {

template <class T>
inline constexpr bool kIsBlob =
    kIsList<T> || std::same_as<T, std::string> || std::same_as<T, Bytes>;

template <class T>
constexpr uint64_t ToWord(T value) {
  if constexpr (std::same_as<T, float>) {
    return std::bit_cast<uint32_t>(value);
  } else if constexpr (std::integral<T>) {
    return static_cast<uint64_t>(static_cast<int64_t>(value));
  } else {
    return std::bit_cast<uint64_t>(value);
  }
}

template <class T>
constexpr T FromWord(uint64_t word) {
  if constexpr (std::same_as<T, float>) {
    return std::bit_cast<float>(static_cast<uint32_t>(word));
  } else if constexpr (std::integral<T>) {
    return static_cast<T>(word);
  } else {
    return std::bit_cast<T>(word);
  }
}

// A word of any numeric type, as a double.
inline double ToNumber(FieldType type, uint64_t word) {
  if (type == FieldType::kFloat) return FromWord<float>(word);
  if (type == FieldType::kDouble) return FromWord<double>(word);
  return static_cast<double>(FromWord<int64_t>(word));
}

inline void AppendWord(std::string& list, uint64_t word) {
  list.append(reinterpret_cast<const char*>(&word), sizeof(word));
}

inline void AppendText(std::string& list, std::string_view text) {
  const auto size = static_cast<uint32_t>(text.size());
  list.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(text);
}

// Each takes the first element off a list, which must be well formed and not empty.
inline uint64_t TakeWord(std::string_view& list) {
  uint64_t word;
  std::memcpy(&word, list.data(), sizeof(word));
  list.remove_prefix(sizeof(word));
  return word;
}

inline std::string_view TakeText(std::string_view& list) {
  uint32_t size;
  std::memcpy(&size, list.data(), sizeof(size));
  const std::string_view text = list.substr(sizeof(size), size);
  list.remove_prefix(sizeof(size) + size);
  return text;
}

template <class T>
T FromBlob(std::string_view blob) {
  if constexpr (kIsList<T>) {
    using Element = typename T::value_type;
    T list;
    while (!blob.empty()) {
      if constexpr (kIsBlob<Element>) {
        list.push_back(FromBlob<Element>(TakeText(blob)));
      } else {
        list.push_back(FromWord<Element>(TakeWord(blob)));
      }
    }
    return list;
  } else {
    return T{std::string(blob)};
  }
}

}  // namespace reel
