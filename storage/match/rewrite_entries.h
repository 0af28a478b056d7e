// Work on the entries of all of a store's matches at once. No match may be hot meanwhile.
#pragma once

#include <functional>
#include <string>

#include "internal/store.pb.h"
#include "storage/db/database.h"

namespace reel {

// Lets `change` alter each entry, and add to the batch that it is written in. It then makes afresh
// all that follows from the entries: the queues that list them, and the totals of their bytes.
using EntryChange =
    std::function<absl::Status(const std::string& id, internal::StoredMatch& entry, Batch& batch)>;
absl::Status RewriteEntries(Database& database, internal::Totals& totals,
                            const EntryChange& change);

// Brings the keys of an older format up to kStoreFormat. If it is cut off, it can be done again.
absl::Status UpgradeKeys(Database& database, internal::Totals& totals);

}  // namespace reel
