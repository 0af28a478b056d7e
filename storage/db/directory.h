// Where a store's files are, who owns them, and which format they have.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace rocksdb {
class Env;
}

namespace reel {

inline constexpr uint32_t kStoreFormat = 6;

// All of a store is in this one folder of its directory, so that it can be replaced in one step.
inline std::filesystem::path FilesOf(const std::filesystem::path& directory) {
  return directory / "rocksdb";
}

// A node of a cluster has a store for each shard that it holds.
inline std::filesystem::path ShardDirectory(const std::filesystem::path& directory,
                                            uint32_t shard) {
  return directory / ("shard-" + std::to_string(shard));
}

// Creates FilesOf(directory). Only its owner may read it, since a store has private tracks too. If
// the folder exists already, its group keeps its rights.
absl::Status CreateStoreFolder(const std::filesystem::path& directory);

absl::StatusOr<std::vector<std::filesystem::path>> ListFolder(const std::filesystem::path& folder);
// A new file survives a crash only once the folder that holds it has been synced.
absl::Status SyncFolder(rocksdb::Env& disk, const std::filesystem::path& folder);

// What root writes in another user's directory would keep that user's service from opening it. This
// gives the folder, and all that is in it, to the owner of `directory`.
void GiveToOwnerOf(const std::filesystem::path& directory, const std::filesystem::path& folder);

// Returns the store's format, or 0 if there is no store yet. It fails for a format that is newer
// than kStoreFormat. It writes nothing, so such a store is left untouched.
absl::StatusOr<uint64_t> CheckFormat(const std::filesystem::path& directory);
absl::Status WriteFormat(const std::filesystem::path& directory);
absl::Status RefuseIfNewer(uint64_t format, const std::string& what);

// Adds the advice to run `reel recover` to a DataLoss.
absl::Status AdviseRecovery(const std::filesystem::path& directory, const absl::Status& status);

}  // namespace reel
