// The records by which a game shares a clip. A filtered clip first sends chunks of its own.
//
// In both functions, `former` is null unless the record is a former writer's.
#pragma once

#include "absl/status/status.h"

#include "storage/match/apply_context.h"

namespace reel {

absl::Status StoreClipChunks(const ApplyContext& context, const internal::Record& record,
                             const FormerWriter* former);
absl::Status StoreSharedClip(const ApplyContext& context, const internal::Record& record,
                             const FormerWriter* former);

}  // namespace reel
