// Adding and removing levels.
#pragma once

#include <memory>

#include "reel/v1/level.pb.h"
#include "services/node/reply.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Reply>> AddLevel(RequestContext& context,
                                                const v1::AddLevelRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> RemoveLevel(RequestContext& context, const v1::LevelId& id);

}  // namespace reel
