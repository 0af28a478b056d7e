// What the gRPC front does for each method.
#pragma once

#include <memory>
#include <string_view>

#include "services/grpc/grpc_call.h"

namespace reel {

// `method` is a whole name, as in "/reel.v1.Playback/Read". One that is unknown gets a handler that
// says so.
std::unique_ptr<GrpcCall::Handler> NewGrpcHandler(std::string_view method);

}  // namespace reel
