// A node's links to the rest of its cluster, and the names under which they meet in NATS.
#pragma once

#include <memory>
#include <string>

#include "fmt/core.h"

#include "internal/cluster.pb.h"
#include "services/cluster/nats_connection.h"
#include "services/runtime/node_options.h"

namespace reel {

class PeerInbox;

// Safe to use from any thread.
class Cluster {
 public:
  // The options must outlive it.
  static absl::StatusOr<std::unique_ptr<Cluster>> Join(const NodeOptions& options);
  ~Cluster();

  const NodeOptions& options() const { return options_; }
  const ClusterConfig& config() const { return options_.config.cluster; }
  uint64_t run() const { return run_; }  // Tells this start of the node from any other.
  // There are two connections, so that no viewer's bytes are ever ahead of a commit's.
  NatsConnection& log_bus() { return *log_bus_; }
  NatsConnection& call_bus() { return *call_bus_; }
  PeerInbox& peers() { return *inbox_; }

  NatsConnection::Stream LogOf(uint32_t shard) const;
  std::string ReceiptsFor(const std::string& node, uint32_t shard) const {
    return fmt::format("{}.receipts.{}.{}", config().name, node, shard);
  }
  std::string CallsFor(const std::string& node) const {
    return fmt::format("{}.calls.{}", config().name, node);
  }
  // For what only this run of this node should hear.
  std::string Inbox(std::string_view kind, std::string_view name) const {
    return fmt::format("{}.{}.{:016x}.{}", config().name, kind, run_, name);
  }

 private:
  explicit Cluster(const NodeOptions& options);

  const NodeOptions& options_;
  const uint64_t run_;
  std::unique_ptr<NatsConnection> log_bus_;
  std::unique_ptr<NatsConnection> call_bus_;
  std::unique_ptr<PeerInbox> inbox_;
};

}  // namespace reel
