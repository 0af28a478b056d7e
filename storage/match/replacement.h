// Replacing what was recorded of a match, as `reel erase` does.
//
// The new recording is a draft. It is written under a serial of its own, which has no listing, so
// no reader can reach it. The last record gives the match that serial and deletes the old one's
// keys, in one write. The match keeps its state, its gaps, its pins and its place in the catalog.
#pragma once

#include "absl/status/status.h"

#include "storage/match/apply_context.h"

namespace reel {

// The match must exist. Applying a request twice has the effect of applying it once.
absl::Status ReplaceMatch(const ApplyContext& context, const v1::ReplaceRequest& request);

}  // namespace reel
