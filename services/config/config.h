// The configuration file, in TOML. docs/operations.md has its keys.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/limits.h"
#include "reel/source.h"
#include "services/access/token_limits.h"
#include "services/config/cluster_config.h"
#include "services/config/memory_budget.h"
#include "storage/archive/bucket_address.h"

namespace reel {

// Either limit is off if it is 0.
struct RetentionConfig {
  double days = 0;  // From when a match stopped being live.
  double gb = 0;    // It counts only matches that may expire: not those that are live or pinned.
  size_t pin_highlights = 0;  // How many of a match's highlights are pinned when it expires.
};

struct HttpConfig {
  bool tls = true;  // If the service has a certificate.
  std::vector<std::string> cors_origins;
  int64_t cache_seconds = 3600;      // For a sealed window. After it, a deletion has taken effect.
  double public_delay_seconds = 30;  // For a live match that sets no delay of its own.
  std::string viewer;  // A directory of files to serve in place of the built-in viewer.
  std::string
      public_url;  // Where the public reaches the viewer. It ends with a slash, if it is set.
};

struct WebhookConfig {
  std::string name;
  std::string url;
  std::string secret_file;
  std::string ca_file;  // The certificates to trust. Empty for the system's.
};

struct ArchiveConfig {
  BucketAddress bucket;
  double after_seconds = 600;  // From a closed match's last change.
  size_t cache_mb = 128;
};

struct Config {
  Weights weights;
  // The most that a killcam token is shown, whatever it or its match asks for.
  double killcam_seconds_before = kMaxKillCamSeconds;
  double killcam_seconds_after = kMaxKillCamSeconds;
  TokenLimits tokens;
  RequiredClaims claims;
  RetentionConfig retention;
  HttpConfig http;
  ArchiveConfig archive;
  ClusterConfig cluster;
  std::vector<WebhookConfig> webhooks;
  std::string erasures;       // The folder that lists them, if it is not the usual one.
  uint64_t reserve_mb = 256;  // Disk kept free, so that the store can always delete and compact.
  size_t memory_mb = 2048;
  // Recorders send a heartbeat every two seconds, even while their game is paused.
  double abandon_after_seconds = 30;
  double drain_seconds = 5;
  // A sync costs as much as dozens of chunks do, so under load they are gathered for this long.
  int64_t sync_interval_ms = 2;

  MemoryBudget budget() const { return {memory_mb << 20}; }
  // The share of each store that this node holds.
  MemoryBudget store_budget() const {
    return {budget().bytes / std::max<size_t>(1, cluster.shards_held())};
  }
};

// A key that is not known is an error, since it is probably a misspelling.
absl::StatusOr<Config> LoadConfig(const std::filesystem::path& path);
// Says which of the cluster's nodes this is. `node` must be empty exactly when there is no cluster.
absl::Status ChooseNode(Config& config, const std::string& node);

}  // namespace reel
