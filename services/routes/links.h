// Making and withdrawing links. A link is stored as a small public match under an id that cannot be
// guessed, so it is read, replicated, archived and erased as any match is. It is left out of
// listings and of the feed, and it expires by its own time and not by retention.
#pragma once

#include <memory>
#include <string>

#include "reel/v1/admin.pb.h"
#include "services/node/reply.h"

namespace reel {

// Requires: this node holds the shard of the match that the moment is from.
absl::StatusOr<std::unique_ptr<Reply>> Share(RequestContext& context,
                                             const v1::ShareRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> Unshare(RequestContext& context,
                                               const v1::UnshareRequest& request);

// Unless `match` is empty, the change withdraws the link only if it was made from that match.
AdminChange Withdrawal(const std::string& link, const std::string& match);

}  // namespace reel
