#pragma once

#include "absl/status/status.h"

#include "internal/store.pb.h"
#include "storage/db/database.h"

namespace reel {

// Brings the keys of an older format up to kStoreFormat. If it is interrupted, it can be run again.
// Requires: no match is hot.
absl::Status UpgradeKeys(Database& database, internal::Totals& totals);

// Writes a stored match's terms to the catalog's index, as format 5 first did. A repair does too.
absl::Status AddToCatalog(const Database& database, internal::StoredMatch& entry, Batch& batch);

}  // namespace reel
