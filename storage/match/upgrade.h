#pragma once

#include "absl/status/status.h"

#include "internal/store.pb.h"
#include "storage/db/database.h"

namespace reel {

// Brings the keys of an older format up to kStoreFormat. If it is interrupted, it can be run again.
// Requires: no match is hot.
absl::Status UpgradeKeys(Database& database, internal::Totals& totals);

}  // namespace reel
