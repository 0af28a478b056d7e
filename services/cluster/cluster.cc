#include "services/cluster/cluster.h"

#include <random>

#include "core/base/status.h"
#include "services/cluster/peer_inbox.h"

namespace reel {

Cluster::Cluster(const NodeOptions& options)
    : options_(options), run_id_(uint64_t{std::random_device()()} << 32 | std::random_device()()) {}

Cluster::~Cluster() = default;

absl::StatusOr<std::unique_ptr<Cluster>> Cluster::Join(const NodeOptions& options) {
  std::unique_ptr<Cluster> cluster(new Cluster(options));
  REEL_ASSIGN_OR_RETURN(cluster->log_connection_,
                        NatsConnection::Connect(cluster->config(), options.log));
  REEL_ASSIGN_OR_RETURN(cluster->call_connection_,
                        NatsConnection::Connect(cluster->config(), options.log));
  cluster->inbox_ = std::make_unique<PeerInbox>(*cluster);
  return cluster;
}

// The count of shards is in the name, so that nodes which disagree on it share no log.
NatsConnection::Stream Cluster::LogOf(uint32_t shard) const {
  const std::string part = fmt::format("{}-of-{}", shard, config().shards());
  return {.name = config().name + "-" + part,
          .subject = config().name + ".log." + part,
          .echo = config().name + ".echo." + part,
          .max_age_hours = config().log_hours};
}

}  // namespace reel
