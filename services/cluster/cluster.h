// A node's connections to the rest of its cluster, and the NATS subjects on which the nodes talk.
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
  uint64_t run_id() const { return run_id_; }  // Tells this start of the node from any other.
  // There are two connections, so that no viewer's bytes are ever ahead of a commit's.
  NatsConnection& log_connection() { return *log_connection_; }
  NatsConnection& call_connection() { return *call_connection_; }
  PeerInbox& inbox() { return *inbox_; }

  NatsConnection::Stream LogOf(uint32_t shard) const;
  std::string ReceiptSubject(const std::string& node, uint32_t shard) const {
    return fmt::format("{}.receipts.{}.{}", config().name, node, shard);
  }
  std::string CallSubject(const std::string& node) const {
    return fmt::format("{}.calls.{}", config().name, node);
  }
  // A subject that only this run of this node subscribes to.
  std::string InboxSubject(std::string_view kind, std::string_view name) const {
    return fmt::format("{}.{}.{:016x}.{}", config().name, kind, run_id_, name);
  }

 private:
  explicit Cluster(const NodeOptions& options);

  const NodeOptions& options_;
  const uint64_t run_id_;
  std::unique_ptr<NatsConnection> log_connection_;
  std::unique_ptr<NatsConnection> call_connection_;
  std::unique_ptr<PeerInbox> inbox_;
};

}  // namespace reel
