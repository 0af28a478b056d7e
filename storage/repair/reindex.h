// Bringing back the catalog entries of the matches in a bucket.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "storage/archive/bucket.h"
#include "storage/match/store.h"

namespace reel {

struct Reindexed {
  size_t added = 0;
  size_t known = 0;  // The store has them as they are in the bucket, or has deleted them.
  std::vector<std::string> damage;
};

// Gives `take` each match's newest card, if that has been written since `since`, and counts what it
// says: OK for one that was added, and AlreadyExists for one that was known, or nothing if it is
// not for this store. It stops at Unavailable.
using CardTaker = std::function<std::optional<absl::Status>(internal::Card card)>;
absl::StatusOr<Reindexed> VisitCards(Bucket& bucket, absl::Time since, const CardTaker& take);

// `store_of` gives null for a match that belongs to another node. It reads no match's file.
absl::StatusOr<Reindexed> Reindex(Bucket& bucket,
                                  const std::function<Store*(const std::string& match)>& store_of);

}  // namespace reel
