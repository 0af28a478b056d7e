#pragma once

#include <memory>

#include "reel/v1/admin.pb.h"
#include "services/node/reply.h"

namespace reel {

// Deletes a match, and then withdraws its links. It withdraws them even if the match has gone,
// since they outlive its retention, and so that a call that failed half way can be made again.
absl::StatusOr<std::unique_ptr<Reply>> Delete(RequestContext& context,
                                              const v1::DeleteRequest& request);

}  // namespace reel
