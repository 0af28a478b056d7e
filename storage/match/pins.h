// Pins keep a match, or some of its ticks, from retention. The match must exist.
#pragma once

#include "absl/status/status.h"

#include "storage/match/apply_context.h"

namespace reel {

// Pins a clip, or the whole match if `pin` has no ticks.
absl::Status PinTicks(const ApplyContext& context, const internal::Record::Pin& pin);

// Unpins the clips that lie within the ticks, or everything if `pin` has none.
absl::Status UnpinTicks(const ApplyContext& context, const internal::Record::Pin& pin);

inline bool IsRangeWithin(TickRange inner, TickRange outer) {
  return outer.from <= inner.from && inner.to <= outer.to;
}

}  // namespace reel
