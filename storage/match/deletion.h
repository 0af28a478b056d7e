// The two ways in which a match's data is deleted: all of it, or all that is not pinned. The match
// must exist.
#pragma once

#include "absl/status/status.h"

#include "storage/match/apply_context.h"

namespace reel {

// Leaves only a tombstone, which keeps the id taken. Fails if the match has pins, unless `force`.
absl::Status DeleteMatch(const ApplyContext& context, bool force);

// Trims the match to its pinned clips, or deletes it if it has none.
absl::Status ExpireMatch(const ApplyContext& context, const internal::Record::Expire& expire);

// Marks the match's keys for Store::Reclaim, which frees the space of those that the batch deletes.
void ScheduleCompaction(const ApplyContext& context);

}  // namespace reel
