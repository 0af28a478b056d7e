// Listing matches: a page from each shard, merged.
#pragma once

#include <memory>

#include "reel/v1/catalog.pb.h"
#include "services/node/reply.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Reply>> ListMatches(RequestContext& context,
                                                   const v1::ListMatchesRequest& request);

}  // namespace reel
