// Turns a backup into a store. storage/db/backup.h takes one.
#pragma once

#include <filesystem>
#include <functional>

#include "absl/status/statusor.h"

#include "internal/store.pb.h"

namespace reel {

// Is given the directory of a restored store that is closed, and not yet in its place.
using PrepareStore = std::function<absl::Status(const std::filesystem::path& directory,
                                                const internal::BackupOrigin& origin)>;

// Makes a store in a directory that has none. It appears whole or not at all. A cluster's shard
// goes in the subdirectory where a node would look for it. Returns the store's directory.
absl::StatusOr<std::filesystem::path> Restore(const std::filesystem::path& backup,
                                              const std::filesystem::path& directory,
                                              const PrepareStore& prepare = nullptr);

}  // namespace reel
