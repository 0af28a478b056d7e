// What clients and the service both know of levels: their ids, and their limits.
#pragma once

#include <string>

#include "core/base/compress.h"
#include "core/model/checks.h"
#include "reel/v1/level.pb.h"

namespace reel {

inline v1::LevelId LevelIdOf(const std::string& map, const std::string& version) {
  v1::LevelId id;
  id.set_map(map);
  id.set_version(version);
  return id;
}

inline absl::Status Validate(const v1::LevelId& id) {
  REEL_RETURN_IF_ERROR(CheckName("the map's name", id.map()));
  return CheckLabel("the map's version", id.version());
}

inline std::string Describe(const v1::LevelId& id) {
  if (id.version().empty()) return "map " + Quoted(id.map());
  return fmt::format("version {} of map {}", Quoted(id.version()), Quoted(id.map()));
}

inline absl::Status NoSuchLevel(const v1::LevelId& id) {
  return NotFound("no level is stored for {}", Describe(id));
}

inline absl::Status LevelTooLarge() {
  return InvalidArgument(
      "a level may have {} MiB, and {} MB once it is compressed; use simpler geometry, such as the "
      "game's collision shapes",
      kMaxLevelBytes >> 20, kMaxPackedLevelBytes / 1'000'000);
}

inline absl::Status TooManyTriangles() {
  return InvalidArgument("it has more than the limit of {} triangles", kMaxLevelTriangles);
}

inline absl::StatusOr<std::string> PackLevel(std::string_view glb) {
  constexpr int kCompressionLevel = 9;
  if (glb.size() > kMaxLevelBytes) return LevelTooLarge();
  std::string packed = Compress(glb, kCompressionLevel);
  if (packed.size() > kMaxPackedLevelBytes) return LevelTooLarge();
  return packed;
}

}  // namespace reel
