// RocksDB stops taking writes whenever a compaction meets a block that fails its checksum, and it
// has no way to drop just that block. So the block is overwritten, in its table, with an empty one.
// The range of keys that is lost with it is saved in a file. When the store is next opened,
// storage/match/data_loss.h accounts for the loss.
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
bool IsBadBlockError(const absl::Status& failure);

// Saves the range of keys that will be lost, and then empties every bad block of the table that the
// failure names. Requires: IsBadBlockError(failure).
absl::Status EmptyBadBlocks(const std::filesystem::path& directory, const absl::Status& failure);

// Any of the keys from `from` to `to` may be missing, or have gone back to an earlier value.
struct LostRange {
  std::string table;  // The name of the file that it was in.
  std::string from;
  std::string to;
};

// Whether any of the ranges may have held keys with this prefix.
bool OverlapsPrefix(std::span<const LostRange> lost_ranges, std::string_view prefix);

// Rewrites the ranges' tables without their empty blocks. RocksDB can iterate over such a block,
// but crashes if it is asked for one key of it, so this must come before any read. The database
// must have been opened with compactions off, and has them on afterwards.
absl::Status RewriteTables(rocksdb::DB& db, std::span<const LostRange> lost_ranges);

// Returns the ranges that have been saved since ClearLostRanges was last called.
absl::StatusOr<std::vector<LostRange>> ReadLostRanges(const std::filesystem::path& directory);
void ClearLostRanges(const std::filesystem::path& directory);

}  // namespace reel
