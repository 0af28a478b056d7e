// Forwards a read to a node that holds its shard. services/peer/peer_front.h serves it there.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "services/node/reply.h"

namespace reel {

// `match` is empty if the call is about none. Viewers who reach a match's live edge share one
// upstream call with all others here who may see the same bytes.
std::unique_ptr<Reply> Forward(RequestContext& context, uint32_t shard, const std::string& match,
                               std::string_view route, std::string request);

}  // namespace reel
