// Adding a writer's chunks to its match.
#pragma once

#include "absl/status/status.h"

#include "storage/match/apply_context.h"

namespace reel {

// Appends the record's chunks in order, and stops at the first that is refused. Those before that
// one are kept, so `appended_any` may be set to true even when this fails. `former` is null unless
// the record is a former writer's.
absl::Status AppendChunks(const ApplyContext& context, const internal::Record& record,
                          FormerWriter* former, bool& appended_any);

}  // namespace reel
