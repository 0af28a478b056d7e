// The records that are about a whole store and no match, and what they leave in it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

#include "internal/journal.pb.h"
#include "storage/db/database.h"

namespace reel {

inline bool IsStoreRecord(const internal::Record& record) {
  return record.has_erasure() || record.has_delivered() || record.has_backed_up() ||
         record.has_level();
}

// Returns the record's verdict, or Unavailable if the store has failed. Applying the journal's last
// records again, in order, changes nothing. Requires: IsStoreRecord(record).
absl::Status ApplyStoreRecord(const Database& database, const internal::Record& record,
                              Batch& batch);

absl::StatusOr<std::vector<v1::Erasure>> ReadErasures(const Database& database);
// The number of the last change that the webhook took. Nothing if the store has not heard of it.
absl::StatusOr<std::optional<uint64_t>> DeliveredThrough(const Database& database,
                                                         std::string_view webhook);
absl::StatusOr<std::optional<uint64_t>> LastBackupMs(const Database& database);

}  // namespace reel
