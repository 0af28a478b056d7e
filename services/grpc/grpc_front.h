// Serves a node over gRPC.
#pragma once

#include <memory>
#include <optional>

#include "absl/status/statusor.h"

#include "services/net/front.h"
#include "services/net/tls.h"

namespace reel {

class Node;

// The node must outlive the front.
absl::StatusOr<std::unique_ptr<Front>> ServeGrpc(
    Node& node, const Address& address, const std::optional<TlsIdentity>& tls = std::nullopt);

}  // namespace reel
