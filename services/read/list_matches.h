// Lists matches. Every shard is asked for a page, and the pages are merged.
#pragma once

#include <memory>

#include "internal/cluster.pb.h"
#include "reel/v1/catalog.pb.h"
#include "services/node/reply.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Reply>> ListMatches(RequestContext& context,
                                                   const v1::ListMatchesRequest& request);
// One shard's part of that.
absl::StatusOr<internal::ShardPage> ListShard(RequestContext& context, uint32_t shard,
                                              const v1::ListMatchesRequest& request);

}  // namespace reel
