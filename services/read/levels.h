// Reading the level of a match, and listing levels. A match and its level may be in different
// shards, so each request asks the shards that it needs.
#pragma once

#include <memory>

#include "reel/v1/level.pb.h"
#include "services/node/reply.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Reply>> ReadLevel(RequestContext& context,
                                                 const v1::ReadLevelRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> ListLevels(RequestContext& context,
                                                  const v1::ListLevelsRequest& request);

// One shard's part of those. Only nodes may call them.

// Gives the map that the match is on, if the caller may read the match.
absl::StatusOr<v1::LevelId> FindMapOfMatch(RequestContext& context, uint32_t shard,
                                           const v1::ReadLevelRequest& request);
// It checks no permission, since `id` is what FindMapOfMatch gave.
absl::StatusOr<v1::Level> ReadLevelOfMap(RequestContext& context, uint32_t shard,
                                         const v1::LevelId& id);
absl::StatusOr<v1::ListLevelsResponse> ListShardLevels(RequestContext& context, uint32_t shard,
                                                       const v1::ListLevelsRequest& request);

}  // namespace reel
