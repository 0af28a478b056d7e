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

// Fails with NotFound unless the match is a link that the record may withdraw.
absl::Status WithdrawLink(const ApplyContext& context, const internal::Record::Withdraw& withdraw);

// Deletes all that is kept under the match's serial, and its draft. It leaves the entry.
absl::Status DeleteMatchData(const ApplyContext& context);
// Does nothing if the match has no draft (replacement.h).
absl::Status DeleteDraft(const ApplyContext& context);

// Marks the match's keys for Store::Reclaim, which frees the space of those that the batch deletes.
void ScheduleCompaction(const ApplyContext& context);
// The same for the catalog, where old entries and texts name players too. That costs as much as the
// catalog is large, so it is for what an admin has removed, and not for retention.
void ScheduleCatalogCompaction(Batch& batch);

}  // namespace reel
