// A Record stream to a node in this process.
#pragma once

#include <memory>

#include "core/remote/record_sink.h"
#include "services/node/node.h"

namespace reel {

// When it is destroyed, it first commits what it has been given, if the store can be written.
std::shared_ptr<RecordChannel> NewLocalRecords(std::shared_ptr<Node> node, Grant grant);

// A whole Service over the node, as OpenStore gives it.
std::unique_ptr<Service> NewLocalService(std::shared_ptr<Node> node);

}  // namespace reel
