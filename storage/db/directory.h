// Where a store's files are, and the one that says what they are.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace reel {

inline constexpr uint32_t kStoreFormat = 3;

// All of a store is in this one folder of its directory, so that it can be replaced in one step.
inline std::filesystem::path FilesOf(const std::filesystem::path& directory) {
  return directory / "rocksdb";
}

// A node of a cluster has a store for each shard that it holds.
inline std::filesystem::path ShardDirectory(const std::filesystem::path& directory,
                                            uint32_t shard) {
  return directory / ("shard-" + std::to_string(shard));
}

// Makes the folder of FilesOf, for its owner alone, since a store has every track. One that is
// there already keeps its group's rights.
absl::Status MakeFolder(const std::filesystem::path& directory);

// What root writes in another user's directory would keep that user's service from opening it. This
// gives the folder, and the files in it, to the owner of `directory`.
void GiveToOwnerOf(const std::filesystem::path& directory, const std::filesystem::path& folder);

// Gives 0 if there is no store yet. It changes nothing, so a newer one is refused untouched.
absl::StatusOr<uint64_t> CheckFormat(const std::filesystem::path& directory);
absl::Status WriteFormat(const std::filesystem::path& directory);
absl::Status RefuseIfNewer(uint64_t format, const std::string& what);

// Adds the advice to run `reel recover` to a DataLoss.
absl::Status AdviseRecovery(const std::filesystem::path& directory, const absl::Status& status);

// A directory in which a store is built before it takes its place. It goes with all that is left in
// it.
class Draft {
 public:
  explicit Draft(const std::filesystem::path& directory);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& path() const { return path_; }

  // `home` has no store, and is the draft's directory or lies within it.
  absl::Status Install(const std::filesystem::path& home);
  // Gives the directory in which the old store is kept.
  absl::StatusOr<std::filesystem::path> Replace();

 private:
  absl::Status Rename(const std::filesystem::path& home, unsigned flags);

  const std::filesystem::path directory_;
  std::filesystem::path path_;
};

}  // namespace reel
