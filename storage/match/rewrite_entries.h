// Changing the entries of all of a store's matches at once, for an upgrade or a repair.
#pragma once

#include <functional>
#include <string>

#include "internal/store.pb.h"
#include "storage/db/database.h"

namespace reel {

// May alter the entry, and add to the batch that the entry will be written in.
using EntryChange =
    std::function<absl::Status(const std::string& id, internal::StoredMatch& entry, Batch& batch)>;

// Calls `change` on each entry, and rebuilds all that is derived from the entries: the queues that
// list them, and the totals of their bytes. Requires: no match is hot.
absl::Status RewriteEntries(Database& database, internal::Totals& totals,
                            const EntryChange& change);

}  // namespace reel
