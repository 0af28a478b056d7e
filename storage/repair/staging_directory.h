#pragma once

#include <filesystem>

#include "absl/status/statusor.h"

namespace reel {

// A temporary directory in which a store is built, before one rename puts it in its place. The
// destructor deletes whatever is left in it.
class StagingDirectory {
 public:
  // Chooses a path inside `directory`, and creates nothing yet.
  explicit StagingDirectory(const std::filesystem::path& directory);
  StagingDirectory(const StagingDirectory&) = delete;
  StagingDirectory& operator=(const StagingDirectory&) = delete;
  ~StagingDirectory();

  const std::filesystem::path& path() const { return path_; }

  // Moves the new store to `destination`, which must have no store, and must be `directory` or lie
  // within it.
  absl::Status Install(const std::filesystem::path& destination);
  // Swaps the new store with the one in `directory`, and returns where the old one is kept.
  absl::StatusOr<std::filesystem::path> Replace();

 private:
  absl::Status Rename(const std::filesystem::path& destination, unsigned flags);

  const std::filesystem::path directory_;
  std::filesystem::path path_;  // Empty after Replace.
};

}  // namespace reel
