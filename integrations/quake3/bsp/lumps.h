// A map's .bsp file is a directory of lumps, most of which are arrays of structs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace reel::quake3 {

inline constexpr std::string_view kBspMagic = "IBSP";
inline constexpr double kMetresPerUnit = 1.0 / 32;  // A player is 56 units tall.

// Those that are read.
enum class Lump {
  kEntities = 0,
  kShaders = 1,
  kPlanes = 2,
  kNodes = 3,
  kLeaves = 4,
  kModels = 7,
  kVertices = 10,
  kIndices = 11,
  kSurfaces = 13,
  kVisibility = 16
};

inline void RequireSoundMap(bool is_sound) {
  if (!is_sound) throw std::runtime_error("the map is damaged, or not in Quake III's format");
}

template <class T>
std::vector<T> ReadArray(std::string_view bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), items.size() * sizeof(T), reinterpret_cast<char*>(items.data()));
  return items;
}

// A magic number and a version come first, and then each lump's offset and size.
inline std::string_view FindLump(std::string_view file, Lump lump) {
  const size_t entry = 8 + 8 * static_cast<size_t>(lump);
  RequireSoundMap(file.starts_with(kBspMagic) && file.size() >= entry + 8);
  const uint32_t version = ReadArray<uint32_t>(file.substr(4, 4))[0];
  RequireSoundMap(version == 46 || version == 47);  // Quake III's, and Quake Live's.
  const std::vector<uint32_t> place = ReadArray<uint32_t>(file.substr(entry, 8));
  RequireSoundMap(size_t{place[0]} + place[1] <= file.size());
  return file.substr(place[0], place[1]);
}

}  // namespace reel::quake3
