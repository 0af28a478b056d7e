#include "services/config/config.h"

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <vector>

#include "absl/strings/ascii.h"
#include "fmt/format.h"

#include "core/query/highlights.h"
#include "core/port/input_bytes.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"
#include "toml++/toml.h"

namespace reel {
namespace {

constexpr int64_t kMaxShards = 256;
constexpr std::string_view kWord = R"(up to 64 letters, digits, "-" and "_")";

using Fits = bool (*)(std::string_view);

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

// One table of the file. It notes what it is asked for, so that it can refuse the rest.
class Section {
 public:
  Section(const toml::table* table, absl::Status& status) : table_(table), status_(status) {}

  void Read(std::string_view key, const std::function<void(Section&)>& read) {
    const toml::node* node = Find(key);
    if (node == nullptr) return;
    if (!node->is_table()) return Fail(node->source(), Quoted(key) + " must be a table");
    Section section(node->as_table(), status_);
    read(section);
    section.RefuseTheRest();
  }

  template <class Number>
  void Read(std::string_view key, Number& value, double least, double most) {
    constexpr bool kWhole = std::is_integral_v<Number>;
    const toml::node* node = Find(key);
    if (node == nullptr) return;
    const double number = node->value_or(least - 1);
    if (node->is_number() && (!kWhole || number == std::trunc(number)) && number >= least &&
        number <= most) {
      value = static_cast<Number>(number);
    } else {
      Fail(node->source(), fmt::format("{} must be a {}number from {} to {}", Quoted(key),
                                       kWhole ? "whole " : "", least, most));
    }
  }

  void Read(std::string_view key, bool& value) {
    ReadExactly(Find(key), key, "true or false", value);
  }
  void Read(std::string_view key, std::string& value) {
    ReadExactly(Find(key), key, "text in quotes", value);
  }

  // `what` describes the texts that `fits`.
  void Read(std::string_view key, std::string& value, std::string_view what, Fits fits) {
    Read(key, value);
    if (const toml::node* node = table_->get(key); node != nullptr && !fits(value))
      Fail(node->source(), fmt::format("{} must be {}", Quoted(key), what));
  }

  void Read(std::string_view key, std::vector<std::string>& values, std::string_view what,
            Fits fits) {
    const toml::node* node = Find(key);
    if (node == nullptr) return;
    const std::string fault = fmt::format("{} must be a list of {}", Quoted(key), what);
    if (!node->is_array()) return Fail(node->source(), fault);
    for (const toml::node& item : *node->as_array()) {
      if (!fits(values.emplace_back(item.value_or("")))) Fail(item.source(), fault);
    }
  }

  void ReadNodes(ClusterConfig& cluster) {
    for (const auto& [key, node] : *table_) {
      const std::string name(known_.emplace_back(key.str()));
      if (!IsWord(name)) return Fail(key.source(), fmt::format("a node's name must be {}", kWord));
      const std::string fault = fmt::format("node {} must have a list of shards, each from 0 to {}",
                                            Quoted(name), kMaxShards - 1);
      if (!node.is_array()) return Fail(node.source(), fault);
      cluster.nodes.push_back(name);
      for (const toml::node& item : *node.as_array()) {
        const int64_t shard = item.is_number() ? item.value_or(int64_t{-1}) : -1;
        if (shard < 0 || shard >= kMaxShards) return Fail(item.source(), fault);
        cluster.holders.resize(std::max<size_t>(cluster.holders.size(), shard + 1));
        if (std::ranges::count(cluster.holders[shard], name) == 0)
          cluster.holders[shard].push_back(name);
      }
    }
    const auto unheld =
        std::ranges::find_if(cluster.holders, [](const auto& all) { return all.empty(); });
    Require(unheld == cluster.holders.end(),
            fmt::format("no node holds shard {}", unheld - cluster.holders.begin()));
  }

  void Require(bool condition, std::string_view fault) {
    if (!condition) Fail(table_->source(), fault);
  }

  void Read(Weights& weights) {
    for (const auto& [type, node] : *table_) {
      known_.push_back(type.str());
      if (!node.is_number())
        return Fail(node.source(),
                    fmt::format("the weight of {} must be a number", Quoted(type.str())));
      const HighlightQuery one{
          .weights = {{std::string(type.str()), node.value_or(2 * kMaxWeight)}}};
      if (const absl::Status valid = Validate(one); !valid.ok())
        return Fail(node.source(), Message(valid));
      weights.insert(*one.weights.begin());
    }
  }

  void RefuseTheRest() {
    for (const auto& [key, value] : *table_) {
      if (std::ranges::count(known_, key.str()) > 0) continue;
      return Fail(key.source(), fmt::format("there is no setting {} here; did you mean \"{}\"?",
                                            Quoted(key.str()), fmt::join(known_, "\" or \"")));
    }
  }

  void Fail(const toml::source_region& source, std::string_view what) {
    status_.Update(InvalidArgument("line {}: {}", source.begin.line, what));
  }

 private:
  template <class Value>
  void ReadExactly(const toml::node* node, std::string_view key, std::string_view what,
                   Value& value) {
    if (node == nullptr) return;
    const std::optional<Value> given = node->value_exact<Value>();
    given ? void(value = *given)
          : Fail(node->source(), fmt::format("{} must be {}", Quoted(key), what));
  }

  const toml::node* Find(std::string_view key) { return table_->get(known_.emplace_back(key)); }

  const toml::table* table_;
  absl::Status& status_;
  std::vector<std::string_view> known_;
};

constexpr double kPlenty = 1'000'000;

void Describe(Section& archive, ArchiveConfig& config) {
  BucketAddress& bucket = config.bucket;
  archive.Read("url", bucket.url,
               R"(a bucket's, such as "https://NAME.s3.us-east-1.amazonaws.com")", IsBucketUrl);
  archive.Read("prefix", bucket.prefix,
               R"(folders of letters, digits, "-" and "_", such as "eu/matches")", IsPrefix);
  archive.Read("region", bucket.region, kWord,
               [](std::string_view text) { return text.empty() || IsWord(text); });
  archive.Read("credentials", bucket.credentials);
  archive.Read("profile", bucket.profile);
  std::string role;
  archive.Read("role", role, R"("instance", "container" or "web-identity")",
               [](std::string_view text) { return RoleNamed(text).has_value(); });
  bucket.role = RoleNamed(role).value_or(CloudRole::kNone);
  archive.Read("after_seconds", config.after_seconds, 0, 1000 * kPlenty);
  archive.Read("cache_mb", config.cache_mb, 1, kPlenty);
  archive.RefuseTheRest();
  archive.Require(!bucket.url.empty(), R"([archive] needs the bucket's "url")");
  archive.Require(role.empty() || (bucket.credentials.empty() && bucket.profile.empty()),
                  R"([archive] takes a "role", or else "credentials" and a "profile", not both)");
  if (bucket.url.ends_with('/')) bucket.url.pop_back();
  if (!bucket.prefix.empty() && !bucket.prefix.ends_with('/')) bucket.prefix += '/';
}

void Describe(Section& cluster, ClusterConfig& config) {
  cluster.Read("name", config.name, kWord, IsWord);
  cluster.Read("nats", config.nats, R"(servers, such as ["nats://10.0.0.1:4222"])", IsNatsUrl);
  cluster.Read("nats_credentials", config.nats_credentials);
  cluster.Read("nats_ca", config.nats_ca);
  cluster.Read("log_hours", config.log_hours, 0.05, kPlenty);
  cluster.Read("nodes", [&](Section& nodes) { nodes.ReadNodes(config); });
  cluster.RefuseTheRest();
  cluster.Require(!config.nats.empty(), R"([cluster] needs its servers, as "nats")");
  cluster.Require(config.enabled(), "[cluster.nodes] must say which nodes hold which shards");
}

void Describe(Section& file, Config& config) {
  file.Read("archive", [&](Section& archive) { Describe(archive, config.archive); });
  file.Read("cluster", [&](Section& cluster) { Describe(cluster, config.cluster); });
  file.Read("highlights", [&](Section& highlights) {
    highlights.Read("weights", [&](Section& weights) { weights.Read(config.weights); });
  });
  file.Read("http", [&](Section& http) {
    http.Read("tls", config.http.tls);
    http.Read("cors_origins", config.http.cors_origins,
              R"(origins, such as ["https://example.com"], or ["*"])", IsOrigin);
    http.Read("cache_seconds", config.http.cache_seconds, 0, 100 * kPlenty);
    http.Read("public_delay_seconds", config.http.public_delay_seconds, 0, kMaxDelaySeconds);
    http.Read("viewer", config.http.viewer);
  });
  file.Read("killcam", [&](Section& killcam) {
    killcam.Read("seconds_before", config.killcam_seconds_before, 0, kMaxKillCamSeconds);
    killcam.Read("seconds_after", config.killcam_seconds_after, 0, kMaxKillCamSeconds);
  });
  file.Read("retention", [&](Section& retention) {
    retention.Read("days", config.retention.days, 0, kPlenty);
    retention.Read("gb", config.retention.gb, 0, kPlenty);
    retention.Read("pin_highlights", config.retention.pin_highlights, 0, kMaxHighlights);
  });
  file.Read("service", [&](Section& service) {
    service.Read("memory_mb", config.memory_mb, 64, kPlenty);
    service.Read("reserve_mb", config.reserve_mb, 0, 1000 * kPlenty);
    service.Read("abandon_after_seconds", config.abandon_after_seconds, 5, kPlenty);
    service.Read("drain_seconds", config.drain_seconds, 0, 3600);
  });
  file.Read("tokens", [&](Section& tokens) {
    tokens.Read("issuer", config.claims.issuer);
    tokens.Read("audience", config.claims.audience);
    tokens.Read("streams", config.tokens.streams, 1, kPlenty);
    tokens.Read("requests_a_second", config.tokens.requests_a_second, 1, kPlenty);
  });
}

}  // namespace

absl::StatusOr<Config> LoadConfig(const std::filesystem::path& path) {
  REEL_ASSIGN_OR_RETURN(const std::string text,
                        ReadSmallFile(path, "a configuration", kMaxConfigBytes));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return InvalidArgument("{}: the file is UTF-16; save it as UTF-8", path.string());
  toml::table root;
  absl::Status status;
  Section file(&root, status);
  try {
    root = toml::parse(text);
  } catch (const toml::parse_error& error) {
    file.Fail(error.source(), Printable(error.description()));
  }
  Config config;
  Describe(file, config);
  file.RefuseTheRest();
  REEL_RETURN_IF_ERROR(At(path.string(), status));
  return config;
}

absl::Status ChooseNode(Config& config, const std::string& node) {
  const std::vector<std::string>& nodes = config.cluster.nodes;
  if (nodes.empty() && !node.empty())
    return InvalidArgument("--node needs a --config that has a [cluster]");
  if (!nodes.empty() && std::ranges::count(nodes, node) == 0)
    return InvalidArgument("--node must say which of the cluster's nodes this is: {}",
                           fmt::join(nodes, ", "));
  config.cluster.node = node;
  return absl::OkStatus();
}

}  // namespace reel
