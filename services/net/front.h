// The listeners through which a node is reached. They hold no logic of their own.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "core/base/address.h"
#include "services/net/tls.h"

namespace reel {

class Node;

// Serves until it is destroyed, which cancels the calls in progress. The node must outlive it.
class Front {
 public:
  virtual ~Front() = default;
  virtual Address address() const = 0;  // With the port that was picked, if 0 was asked for.
};

absl::StatusOr<std::unique_ptr<Front>> ServeGrpc(
    Node& node, const Address& address, const std::optional<TlsIdentity>& tls = std::nullopt);

absl::StatusOr<std::unique_ptr<Front>> ServeHttp(
    Node& node, const Address& address, const std::optional<TlsIdentity>& tls = std::nullopt);

// Serves the other nodes of its cluster, if it has one, for as long as the result is kept.
std::shared_ptr<void> ServePeers(Node& node);

}  // namespace reel
