// The feed of changes: the start, the end and the deletion of each match, in order.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"

#include "storage/match/apply_context.h"

namespace reel {

// What the feed knows of a match: its state, or nothing if it is absent or is a link.
std::optional<v1::Summary::State> StateInFeed(const internal::StoredMatch& entry);

// Adds to the feed what the record has done to its match, which was in the state `before`.
void AddChanges(const ApplyContext& context, const internal::Record& record,
                std::optional<v1::Summary::State> before);

// Gives up to `limit` of the changes whose numbers are higher than `after`.
absl::StatusOr<std::vector<internal::StoredChange>> ReadChanges(const Database& database,
                                                                uint64_t after, size_t limit);

}  // namespace reel
