#pragma once

namespace reel {

// Stops gRPC from writing to standard error, unless GRPC_VERBOSITY asks it to. It is for programs,
// which report failures in their own words; a library must leave the choice to its host.
void SilenceGrpc();

}  // namespace reel
