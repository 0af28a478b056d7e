#pragma once

#include <vector>

#include "absl/status/statusor.h"

#include "storage/match/apply_context.h"

namespace reel {

// Deletes all of a match's data but what the pinned ticks need in order to play. Returns false,
// having changed nothing, if none of those ticks was ever recorded.
absl::StatusOr<bool> TrimToPins(const ApplyContext& context, std::vector<TickRange> pins);

}  // namespace reel
