#include "services/config/cluster_config.h"

#include "xxhash.h"

namespace reel {

// What is stored depends on this, so it can never change.
uint32_t ClusterConfig::ShardOf(std::string_view match) const {
  return shards() == 1 ? 0 : XXH3_64bits(match.data(), match.size()) % shards();
}

std::optional<size_t> ClusterConfig::RankFor(uint32_t shard) const {
  if (!enabled()) return 0;
  const std::vector<std::string>& all = holders[shard];
  const auto found = std::ranges::find(all, node);
  if (found == all.end()) return std::nullopt;
  // The ranks rotate, so that no node is first for every shard.
  return (found - all.begin() + shard) % all.size();
}

size_t ClusterConfig::shards_held() const {
  size_t held = 0;
  for (uint32_t shard = 0; shard < shards(); ++shard) {
    if (RankFor(shard)) ++held;
  }
  return held;
}

}  // namespace reel
