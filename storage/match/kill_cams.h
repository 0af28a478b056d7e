// The kill cams that recorders cut. They are kept apart from their match's data, and are deleted
// soon after it ends.
#pragma once

#include <cstdint>

#include "absl/status/status.h"

#include "storage/match/apply_context.h"

namespace reel {

// Also deletes the kill cams of the earlier deaths that the piece says are no longer needed.
absl::Status StoreKillCamPiece(const ApplyContext& context, const internal::KillCamPiece& piece);

// Queues the kill cams of a match that has just stopped being live for deletion. They stay for a
// while, because a player may be part way through one.
void RetireKillCams(const ApplyContext& context, int64_t second);

void DeleteKillCams(Batch& batch, uint64_t serial);

// Deletes the kill cams of every match that has not been live since before this second.
absl::Status DeleteRetiredKillCams(const Database& database, int64_t before_second, Batch& batch);

}  // namespace reel
