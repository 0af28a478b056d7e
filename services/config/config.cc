#include "services/config/config.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "fmt/format.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/port/input_bytes.h"
#include "core/query/highlights.h"
#include "reel/limits.h"
#include "services/config/config_section.h"

namespace reel {
namespace {

constexpr int64_t kMaxShards = 256;
constexpr std::string_view kWordRule = R"(up to 64 letters, digits, "-" and "_")";

// The upper bound of a setting that has no natural one.
constexpr double kHuge = 1'000'000;

bool IsMadeOf(std::string_view text, std::string_view marks) {
  return std::ranges::all_of(text, [&](char letter) {
    return absl::ascii_isalnum(letter) || marks.find(letter) != std::string_view::npos;
  });
}

bool IsWord(std::string_view text) {
  return !text.empty() && text.size() <= 64 && IsMadeOf(text, "-_");
}

bool IsOrigin(std::string_view text) {
  const size_t host = text.find("://");
  return text == "*" ||
         (host != std::string::npos && text.find('/', host + 3) == std::string::npos);
}

bool IsBucketUrl(std::string_view text) {
  return (text.starts_with("https://") || text.starts_with("http://")) &&
         IsMadeOf(text, "-_.:/[]") && !text.ends_with("//");
}

bool IsHttpUrl(std::string_view text) {
  const bool has_scheme = text.starts_with("https://") || text.starts_with("http://");
  return has_scheme && !text.ends_with("//") && IsMadeOf(text, "-._~:/?[]@!$&'()*+,;=%");
}

bool IsPublicUrl(std::string_view text) {
  return text.empty() || (IsHttpUrl(text) && text.find('?') == std::string_view::npos);
}

bool IsPrefix(std::string_view text) {
  return text.size() <= kMaxNameBytes && IsMadeOf(text, "-_/") && !text.starts_with('/') &&
         text.find("//") == std::string_view::npos;
}

std::optional<CloudRole> RoleNamed(std::string_view name) {
  if (name.empty()) return CloudRole::kNone;
  if (name == "instance") return CloudRole::kInstance;
  if (name == "container") return CloudRole::kContainer;
  if (name == "web-identity") return CloudRole::kWebIdentity;
  return std::nullopt;
}

bool IsNatsUrl(std::string_view text) {
  return text.starts_with("nats://") || text.starts_with("tls://");
}

void ReadNodes(ConfigSection& nodes, ClusterConfig& cluster) {
  for (const auto& [key, shards] : nodes.ReadAll()) {
    const std::string name(key.str());
    if (!IsWord(name)) {
      nodes.Fail(key.source(), fmt::format("a node's name must be {}", kWordRule));
      return;
    }
    const std::string error = fmt::format("node {} must have a list of shards, each from 0 to {}",
                                          Quoted(name), kMaxShards - 1);
    if (!shards.is_array()) {
      nodes.Fail(shards.source(), error);
      return;
    }
    cluster.nodes.push_back(name);
    for (const toml::node& item : *shards.as_array()) {
      const int64_t shard = item.is_number() ? item.value_or(int64_t{-1}) : -1;
      if (shard < 0 || shard >= kMaxShards) {
        nodes.Fail(item.source(), error);
        return;
      }
      cluster.holders.resize(std::max<size_t>(cluster.holders.size(), shard + 1));
      std::vector<std::string>& holders = cluster.holders[shard];
      if (std::ranges::count(holders, name) == 0) holders.push_back(name);
    }
  }
  const auto unheld =
      std::ranges::find_if(cluster.holders, [](const auto& holders) { return holders.empty(); });
  nodes.Require(unheld == cluster.holders.end(),
                fmt::format("no node holds shard {}", unheld - cluster.holders.begin()));
}

void ReadWeights(ConfigSection& section, Weights& weights) {
  for (const auto& [type, node] : section.ReadAll()) {
    if (!node.is_number()) {
      section.Fail(node.source(),
                   fmt::format("the weight of {} must be a number", Quoted(type.str())));
      return;
    }
    // An integer that is too large for a double is taken as out of range.
    const double weight = node.value_or(2 * kMaxWeight);
    const HighlightQuery query{.weights = {{std::string(type.str()), weight}}};
    if (const absl::Status valid = Validate(query); !valid.ok()) {
      section.Fail(node.source(), Message(valid));
      return;
    }
    weights.insert(*query.weights.begin());
  }
}

void ReadArchive(ConfigSection& archive, ArchiveConfig& config) {
  BucketAddress& bucket = config.bucket;
  archive.Read("url", bucket.url,
               R"(a bucket's, such as "https://NAME.s3.us-east-1.amazonaws.com")", IsBucketUrl);
  archive.Read("prefix", bucket.prefix,
               R"(folders of letters, digits, "-" and "_", such as "eu/matches")", IsPrefix);
  archive.Read("region", bucket.region, kWordRule,
               [](std::string_view text) { return text.empty() || IsWord(text); });
  archive.Read("credentials", bucket.credentials);
  archive.Read("profile", bucket.profile);
  std::string role;
  archive.Read("role", role, R"("instance", "container" or "web-identity")",
               [](std::string_view text) { return RoleNamed(text).has_value(); });
  bucket.role = RoleNamed(role).value_or(CloudRole::kNone);
  archive.Read("after_seconds", config.after_seconds, 0, 1000 * kHuge);
  archive.Read("cache_mb", config.cache_mb, 1, kHuge);
  archive.RefuseUnknownKeys();
  archive.Require(!bucket.url.empty(), R"([archive] needs the bucket's "url")");
  archive.Require(role.empty() || (bucket.credentials.empty() && bucket.profile.empty()),
                  R"([archive] takes a "role", or else "credentials" and a "profile", not both)");
  if (bucket.url.ends_with('/')) bucket.url.pop_back();
  if (!bucket.prefix.empty() && !bucket.prefix.ends_with('/')) bucket.prefix += '/';
}

void ReadWebhook(ConfigSection& section, WebhookConfig& webhook) {
  section.Read("url", webhook.url, R"(an address, such as "https://example.com/reel")", IsHttpUrl);
  section.Read("secret_file", webhook.secret_file);
  section.Read("ca_file", webhook.ca_file);
  section.RefuseUnknownKeys();
  section.Require(!webhook.url.empty() && !webhook.secret_file.empty(),
                  fmt::format(R"([webhooks.{}] needs a "url" and a "secret_file")", webhook.name));
}

void ReadWebhooks(ConfigSection& section, std::vector<WebhookConfig>& webhooks) {
  for (const auto& [key, table] : section.ReadAll()) {
    if (!IsWord(key.str()) || !table.is_table()) {
      section.Fail(
          key.source(),
          fmt::format("each webhook is a table, [webhooks.NAME], whose name is {}", kWordRule));
      return;
    }
    WebhookConfig& webhook = webhooks.emplace_back(WebhookConfig{.name = std::string(key.str())});
    section.ReadTable(key.str(), [&](ConfigSection& one) { ReadWebhook(one, webhook); });
  }
}

void ReadCluster(ConfigSection& cluster, ClusterConfig& config) {
  cluster.Read("name", config.name, kWordRule, IsWord);
  cluster.Read("nats", config.nats, R"(servers, such as ["nats://10.0.0.1:4222"])", IsNatsUrl);
  cluster.Read("nats_credentials", config.nats_credentials);
  cluster.Read("nats_ca", config.nats_ca);
  cluster.Read("log_hours", config.log_hours, 0.05, kHuge);
  cluster.ReadTable("nodes", [&](ConfigSection& nodes) { ReadNodes(nodes, config); });
  cluster.RefuseUnknownKeys();
  cluster.Require(!config.nats.empty(), R"([cluster] needs its servers, as "nats")");
  cluster.Require(config.enabled(), "[cluster.nodes] must say which nodes hold which shards");
}

void ReadSections(ConfigSection& file, Config& config) {
  file.ReadTable("archive", [&](ConfigSection& archive) { ReadArchive(archive, config.archive); });
  file.ReadTable("cluster", [&](ConfigSection& cluster) { ReadCluster(cluster, config.cluster); });
  file.ReadTable("highlights", [&](ConfigSection& highlights) {
    highlights.ReadTable("weights",
                         [&](ConfigSection& weights) { ReadWeights(weights, config.weights); });
  });
  file.ReadTable("http", [&](ConfigSection& http) {
    http.Read("tls", config.http.tls);
    http.Read("cors_origins", config.http.cors_origins,
              R"(origins, such as ["https://example.com"], or ["*"])", IsOrigin);
    http.Read("cache_seconds", config.http.cache_seconds, 0, 100 * kHuge);
    http.Read("public_delay_seconds", config.http.public_delay_seconds, 0, kMaxDelaySeconds);
    http.Read("viewer", config.http.viewer);
    std::string& url = config.http.public_url;
    http.Read("public_url", url, R"(an address, such as "https://replays.example.com")",
              IsPublicUrl);
    if (!url.empty() && !url.ends_with('/')) url += '/';
  });
  file.ReadTable("killcam", [&](ConfigSection& killcam) {
    killcam.Read("seconds_before", config.killcam_seconds_before, 0, kMaxKillCamSeconds);
    killcam.Read("seconds_after", config.killcam_seconds_after, 0, kMaxKillCamSeconds);
  });
  file.ReadTable("retention", [&](ConfigSection& retention) {
    retention.Read("days", config.retention.days, 0, kHuge);
    retention.Read("gb", config.retention.gb, 0, kHuge);
    retention.Read("pin_highlights", config.retention.pin_highlights, 0, kMaxHighlights);
  });
  file.ReadTable("service", [&](ConfigSection& service) {
    service.Read("memory_mb", config.memory_mb, 64, kHuge);
    service.Read("reserve_mb", config.reserve_mb, 0, 1000 * kHuge);
    service.Read("abandon_after_seconds", config.abandon_after_seconds, 5, kHuge);
    service.Read("drain_seconds", config.drain_seconds, 0, 3600);
    service.Read("sync_interval_ms", config.sync_interval_ms, 0, 100);
    service.Read("erasures", config.erasures);
  });
  file.ReadTable("tokens", [&](ConfigSection& tokens) {
    tokens.Read("issuer", config.claims.issuer);
    tokens.Read("audience", config.claims.audience);
    tokens.Read("streams", config.tokens.streams, 1, kHuge);
    tokens.Read("requests_a_second", config.tokens.requests_a_second, 1, kHuge);
  });
  file.ReadTable("webhooks",
                 [&](ConfigSection& section) { ReadWebhooks(section, config.webhooks); });
}

}  // namespace

absl::StatusOr<Config> LoadConfig(const std::filesystem::path& path) {
  REEL_ASSIGN_OR_RETURN(const std::string text,
                        ReadSmallFile(path, "a configuration", kMaxConfigBytes));
  const bool has_utf16_mark = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  if (has_utf16_mark) {
    return InvalidArgument("{}: the file is UTF-16; save it as UTF-8", path.string());
  }
  toml::table root;
  absl::Status status;
  ConfigSection file(root, status);
  try {
    root = toml::parse(text);
  } catch (const toml::parse_error& error) {
    file.Fail(error.source(), Printable(error.description()));
  }
  Config config;
  ReadSections(file, config);
  file.RefuseUnknownKeys();
  REEL_RETURN_IF_ERROR(At(path.string(), status));
  return config;
}

absl::Status ChooseNode(Config& config, const std::string& node) {
  const std::vector<std::string>& nodes = config.cluster.nodes;
  if (nodes.empty() && !node.empty()) {
    return InvalidArgument("--node needs a --config that has a [cluster]");
  }
  if (!nodes.empty() && std::ranges::count(nodes, node) == 0) {
    return InvalidArgument("--node must say which of the cluster's nodes this is: {}",
                           fmt::join(nodes, ", "));
  }
  config.cluster.node = node;
  return absl::OkStatus();
}

}  // namespace reel
