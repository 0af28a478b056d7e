// Rebuilds a store's catalog from a bucket. Beside each archived file is its card, which has the
// match's entry and indexes, so no match's file has to be read.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "storage/archive/bucket.h"
#include "storage/match/store.h"

namespace reel {

struct ReindexResult {
  size_t added = 0;
  size_t known = 0;   // The store has them as they are in the bucket, or has deleted them.
  size_t levels = 0;  // Those that were added.
  std::vector<std::string> damage;
};

// Returns OK if it added the card's match, AlreadyExists if that was known, and nothing if it is
// not for this store.
using CardVisitor = std::function<std::optional<absl::Status>(internal::Card card)>;

// Gives `take` each match's newest card, if that was written since `since`, and counts the answers.
// It stops at Unavailable or Unimplemented, and lists any other error as damage.
absl::StatusOr<ReindexResult> VisitCards(Bucket& bucket, absl::Time since, const CardVisitor& take);

// The same for levels. `take` is given the map's name, and the record that adopts its level.
using LevelVisitor =
    std::function<std::optional<absl::Status>(const std::string& map, internal::Record record)>;
absl::Status VisitLevels(Bucket& bucket, absl::Time since, const LevelVisitor& take,
                         ReindexResult& result);

// Adds each match and level in the bucket to its store. `store_of` is given a match's id or a map's
// name, and returns null for another node's.
absl::StatusOr<ReindexResult> Reindex(
    Bucket& bucket, const std::function<Store*(const std::string& name)>& store_of);

}  // namespace reel
