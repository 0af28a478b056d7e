// Serves a node over HTTP/1.1.
#pragma once

#include <memory>
#include <optional>

#include "absl/status/statusor.h"

#include "services/net/front.h"
#include "services/net/tls.h"

namespace reel {

class Node;

// The node must outlive the front.
absl::StatusOr<std::unique_ptr<Front>> ServeHttp(
    Node& node, const Address& address, const std::optional<TlsIdentity>& tls = std::nullopt);

}  // namespace reel
