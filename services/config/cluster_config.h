// Which nodes hold which shards. Every node has the same configuration, except for `node`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reel {

// The size of message that NATS must allow. A Record request of 4 MiB must fit in one, with the
// rest of its commit.
inline constexpr int64_t kNatsPayloadBytes = 8 << 20;

struct ClusterConfig {
  bool enabled() const { return !holders.empty(); }
  uint32_t shards() const { return std::max<uint32_t>(1, holders.size()); }
  uint32_t ShardOf(std::string_view match) const;
  // This node's rank among the shard's holders, from 0, or nothing if it does not hold the shard.
  std::optional<size_t> RankFor(uint32_t shard) const;
  size_t shards_held() const;

  std::string name = "reel";
  std::vector<std::string> nats;
  std::string nats_credentials;
  std::string nats_ca;
  double log_hours = 24;
  std::vector<std::string> nodes;
  std::vector<std::vector<std::string>> holders;  // By shard.
  std::string node;                               // This one's name.
};

}  // namespace reel
