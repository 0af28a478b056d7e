// The levels in a store. Each is kept in the shard that its map's name hashes to.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

#include "internal/journal.pb.h"
#include "reel/v1/level.pb.h"
#include "storage/db/database.h"

namespace reel {

// Returns the change's verdict, or Unavailable if the store has failed. Applying the journal's last
// changes again, in order, leaves the same levels.
absl::Status ApplyLevelChange(const Database& database, const internal::LevelChange& change,
                              Batch& batch);

// Each gives nothing if no level has exactly this id.
absl::StatusOr<std::optional<v1::LevelInfo>> FindLevel(const Database& database,
                                                       const v1::LevelId& id);
absl::StatusOr<std::optional<v1::Level>> LoadLevel(const Database& database, const v1::LevelId& id);

// Lists them in order of keys::Level, from that key on.
absl::StatusOr<std::vector<v1::LevelInfo>> ScanLevels(const Database& database,
                                                      std::string_view from, size_t limit);
// The first change, from this key on, that the bucket does not show. It has no hash for a removal.
absl::StatusOr<std::optional<v1::LevelInfo>> NextUnarchivedLevel(const Database& database,
                                                                 std::string_view from);

}  // namespace reel
