// A match's highlights. Once the match is complete, a killcam token may list its own player's, and
// read the ticks of any of them.
#pragma once

#include <memory>
#include <optional>

#include "absl/status/statusor.h"

#include "reel/v1/catalog.pb.h"
#include "reel/v1/read.pb.h"
#include "services/node/reply.h"

namespace reel {

// Gives nothing until the match has reached the tick that is asked for.
absl::StatusOr<std::optional<v1::ListHighlightsResponse>> ListHighlights(
    RequestContext& context, const v1::ListHighlightsRequest& request);

// A killcam token's Read. It is refused unless the range lies within one of those highlights.
absl::StatusOr<std::unique_ptr<Reply>> StartOwnHighlight(RequestContext& context,
                                                         const v1::ReadRequest& request);

}  // namespace reel
