// The feed of changes. Each shard has its own, and they are merged by time. A cursor is the number
// of the last change that was given from each shard, with dots between.
#pragma once

#include <memory>

#include "internal/cluster.pb.h"
#include "reel/v1/catalog.pb.h"
#include "services/node/reply.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Reply>> ListChanges(RequestContext& context,
                                                   const v1::ListChangesRequest& request);
// One shard's part of that.
absl::StatusOr<internal::ShardChanges> ListShardChanges(
    RequestContext& context, uint32_t shard, const internal::ShardChangesRequest& request);

}  // namespace reel
