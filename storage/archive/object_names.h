// The layout of the bucket. Each match has a folder, and each object is written once under a
// name that says what is in it, so uploads that race cannot spoil one another:
//
//   NAME-HASH_OF_ID/EDITION-HASH.reel    the match
//   NAME-HASH_OF_ID/EDITION-HASH.card    its card (packing.h), which is rewritten as it changes
//   levels/NAME-HASH_OF_ID.level         a level, which is rewritten if it is replaced
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "reel/v1/level.pb.h"
#include "reel/v1/match.pb.h"

namespace reel {

inline constexpr std::string_view kFileExtension = ".reel";
inline constexpr std::string_view kCardExtension = ".card";
inline constexpr const char* kLevelFolder = "levels/";

std::string LevelObjectKey(const v1::LevelId& id);
std::string FolderOf(const std::string& match);
std::string ObjectKey(const std::string& match, const v1::ArchivedFile& file,
                      std::string_view extension);

struct ObjectName {
  // Gives nothing for a key that is not one of the archive's.
  static std::optional<ObjectName> Parse(std::string_view key);

  std::string folder;
  uint64_t edition = 0;
  uint64_t hash = 0;
  bool is_card = false;
};

}  // namespace reel
