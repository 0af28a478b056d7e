// The record by which a backend sets and removes a match's tags. The match must exist.
#pragma once

#include "absl/status/status.h"

#include "storage/match/apply_context.h"

namespace reel {

// A key that is set, or removed, loses whatever value it had, public or private.
absl::Status ChangeTags(const ApplyContext& context, const v1::TagRequest& request);

}  // namespace reel
