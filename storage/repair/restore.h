// Turns a backup into a store. storage/db/backup.h takes one.
#pragma once

#include <filesystem>

#include "absl/status/statusor.h"

namespace reel {

// Makes a store in a directory that has none. It appears whole or not at all. A cluster's shard
// goes in the subdirectory where a node would look for it. Returns the store's directory.
absl::StatusOr<std::filesystem::path> Restore(const std::filesystem::path& backup,
                                              const std::filesystem::path& directory);

}  // namespace reel
