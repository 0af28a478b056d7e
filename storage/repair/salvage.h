// Saves what is sound in a damaged store, by playing it into a new one as records. So the new store
// obeys every rule that any other does, and what was lost shows as gaps.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace reel {

struct SalvageResult {
  std::vector<std::string> damage;      // If there is none, the store was left as it was.
  size_t matches = 0;                   // How many the new store has.
  std::filesystem::path damaged_store;  // Where the old one is kept.
};

absl::StatusOr<SalvageResult> Salvage(const std::filesystem::path& directory);

}  // namespace reel
