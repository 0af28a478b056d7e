// RocksDB stops taking writes whenever a compaction meets a block that fails its checksum, and it
// has no way to drop just that block. So the block is overwritten, in its table, with an empty one.
// That leaves a hole among the store's keys, which storage/mend.h then accounts for.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace reel {

// Whether this is RocksDB's report of such a block.
bool NamesBadBlock(const absl::Status& failure);

// Empties every bad block of the table that the failure names, having first noted the hole.
absl::Status EmptyBadBlocks(const std::filesystem::path& directory, const absl::Status& failure);

// Some of the keys between these two may have gone, or have gone back to an earlier value.
struct Hole {
  std::string from;
  std::string to;
};

// Those that have been noted, and not yet forgotten.
absl::StatusOr<std::vector<Hole>> ReadHoles(const std::filesystem::path& directory);
void ForgetHoles(const std::filesystem::path& directory);

}  // namespace reel
