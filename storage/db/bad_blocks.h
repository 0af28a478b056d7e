// RocksDB stops taking writes whenever a compaction meets a block that fails its checksum, and it
// has no way to drop just that block. So the block is overwritten, in its table, with an empty one.
// That leaves a hole among the store's keys, which storage/match/data_loss.h then accounts for.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace rocksdb {
class DB;
}

namespace reel {

// Whether this is RocksDB's report of such a block.
bool NamesBadBlock(const absl::Status& failure);

// Empties every bad block of the table that the failure names, having first noted the hole.
absl::Status EmptyBadBlocks(const std::filesystem::path& directory, const absl::Status& failure);

// Some of the keys between these two may have gone, or have gone back to an earlier value.
struct Hole {
  std::string table;  // The name of the file that it was in.
  std::string from;
  std::string to;
};

// Whether any of them may have had keys with this prefix.
bool Touches(std::span<const Hole> holes, std::string_view prefix);

// Writes these holes' tables afresh, with no empty blocks. RocksDB can iterate over such a block,
// but crashes if it is asked for one key of it, so this must come before any read. The database
// must have been opened with compactions off, and has them on afterwards.
absl::Status RewriteTables(rocksdb::DB& db, std::span<const Hole> holes);

// Those that have been noted, and not yet forgotten.
absl::StatusOr<std::vector<Hole>> ReadHoles(const std::filesystem::path& directory);
void ForgetHoles(const std::filesystem::path& directory);

}  // namespace reel
