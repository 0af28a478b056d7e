#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"

#include "internal/store.pb.h"
#include "storage/repair/damaged_db.h"
#include "storage/repair/record_batcher.h"

namespace reel {

// Turns what can be read of one match's data back into the records that made it. `entry` is empty
// if the match's entry has been lost.
absl::Status SalvageMatch(DamagedDb& damaged, const std::string& id, uint64_t serial,
                          const internal::StoredMatch& entry, RecordBatcher& batcher);

}  // namespace reel
