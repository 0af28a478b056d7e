// Erases again, from a store that has just been restored, the players who were erased after its
// backup was taken.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "internal/store.pb.h"
#include "reel/v1/admin.pb.h"
#include "services/config/config.h"

namespace reel {

struct ReappliedErasures {
  size_t erasures = 0;
  std::vector<std::string> matches;  // Those that were rewritten.
  std::vector<std::string> damage;   // A match that cannot be decoded is left out of the store.
  bool needs_new_log = false;        // It is a shard, and is no longer what its log has made of it.
};

// Whether any player had been erased before the backup was taken.
absl::StatusOr<bool> HasErasures(const std::filesystem::path& directory);

// Applies those of the erasures that the store has not had. `archive` is needed if the backup's
// service had one.
absl::StatusOr<ReappliedErasures> ReapplyErasures(const std::filesystem::path& directory,
                                                  std::vector<v1::Erasure> erasures,
                                                  const internal::BackupOrigin& origin,
                                                  const ArchiveConfig& archive);

}  // namespace reel
