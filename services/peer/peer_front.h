// Serves the calls that other nodes forward. services/cluster/remote_call.h is the other half.
#pragma once

#include <memory>

namespace reel {

class Node;

// It serves for as long as the result is kept. Gives null for a node that is in no cluster.
std::shared_ptr<void> ServePeers(Node& node);

}  // namespace reel
