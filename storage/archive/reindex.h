// Bringing back the catalog entries of the matches in a bucket.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "storage/archive/bucket.h"
#include "storage/store.h"

namespace reel {

struct Reindexed {
  size_t added = 0;
  size_t known = 0;  // The store has them already, or has deleted them.
  std::vector<std::string> damage;
};

// `store_of` gives null for a match that belongs to another node. It reads no match's file.
absl::StatusOr<Reindexed> Reindex(Bucket& bucket,
                                  const std::function<Store*(const std::string& match)>& store_of);

}  // namespace reel
