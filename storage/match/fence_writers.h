// A match has one writer at a time. When a new writer's claim is accepted, the old one becomes a
// former writer and is fenced for good: only its late records, which come from a spool and fill its
// own gaps, are accepted from then on. A claim that is refused fences no one.
#pragma once

#include "absl/status/statusor.h"

#include "storage/match/apply_context.h"

namespace reel {

// Fails if the record's writer is fenced, or has never claimed the match. For a late record of a
// former writer it returns that writer's part of `entry`, and otherwise null.
absl::StatusOr<FormerWriter*> RefuseIfFenced(internal::StoredMatch& entry,
                                             const internal::Record& record);

// Applies a claim to a match that exists. `former` is what RefuseIfFenced returned.
absl::Status ClaimMatch(const ApplyContext& context, const internal::Record& record,
                        const FormerWriter* former);

// Returns the first tick of the writer that came after the former one that starts at `first_tick`.
Tick NextWritersTick(const internal::StoredMatch& entry, Tick first_tick);

}  // namespace reel
