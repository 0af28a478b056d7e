// Fixed-width integers in the byte order of Reel's formats.
#pragma once

#include <bit>
#include <concepts>
#include <cstring>
#include <string>

namespace reel {

static_assert(std::endian::native == std::endian::little);

template <std::unsigned_integral T>
void AppendFixed(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

template <std::unsigned_integral T>
T ReadFixed(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(value));
  return value;
}

}  // namespace reel
