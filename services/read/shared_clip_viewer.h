// The ReadClip route, which streams a clip that the game has shared with the caller. While the
// match is live, it waits for a clip that has not been shared yet.
#pragma once

#include <memory>

#include "absl/status/statusor.h"

#include "reel/v1/read.pb.h"
#include "services/node/reply.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Reply>> StartSharedClip(RequestContext& context,
                                                       const v1::ClipRequest& request);

}  // namespace reel
