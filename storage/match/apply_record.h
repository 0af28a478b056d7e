// What each kind of record does to its match. The result depends on the store and the record alone,
// so a journal that is replayed, or another node that applies the same log, reaches the same state.
#pragma once

#include "absl/status/status.h"

#include "internal/journal.pb.h"
#include "storage/match/apply_context.h"

namespace reel {

// Returns the record's verdict: OK if it is accepted, or else why it is refused. Unavailable is not
// a verdict, and means that the database has failed.
absl::Status ApplyRecord(const ApplyContext& context, const internal::Record& record);

}  // namespace reel
