// After a broken connection, a writer sends again all that was not acknowledged. So the store may
// be given a chunk that it has already. Such a chunk is acknowledged, and stored only once.
#pragma once

#include "absl/status/statusor.h"

#include "reel/chunk.h"
#include "storage/match/apply_context.h"

namespace reel {

// Returns true if the store has this chunk already, and false if it is new. Fails if a chunk with
// the same writer, track and number had other bytes. `former` is null unless the chunk is a former
// writer's.
absl::StatusOr<bool> ShouldDropAsDuplicate(const ApplyContext& context, const FormerWriter* former,
                                           const Chunk& chunk);

}  // namespace reel
