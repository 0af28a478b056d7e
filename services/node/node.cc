#include "services/node/node.h"

#include <algorithm>

#include "core/base/repeat.h"
#include "core/base/status.h"
#include "services/cluster/cluster.h"
#include "services/runtime/descriptors.h"
#include "services/runtime/task_pool.h"
#include "storage/archive/credentials.h"
#include "storage/db/directory.h"
#include "storage/match/store_records.h"
#include "storage/repair/erasure_folder.h"

namespace reel {
namespace {

std::filesystem::path AbsolutePath(const std::filesystem::path& path) {
  std::error_code ignored;
  return (absolute(path, ignored) / "").lexically_normal();
}

// Without this check, a node that was given the wrong configuration would seem to have lost every
// match.
absl::Status CheckLayout(const std::filesystem::path& directory, const ClusterConfig& cluster) {
  std::error_code error;
  if (cluster.enabled() && exists(FilesOf(directory), error)) {
    return FailedPrecondition(
        "{} has the store of a single node, and a cluster's are in shard-N beside it; "
        "docs/operations.md says how to move",
        directory.string());
  }
  if (cluster.enabled()) return absl::OkStatus();
  for (const auto& entry : std::filesystem::directory_iterator(directory, error)) {
    if (entry.path().filename().string().starts_with("shard-") && exists(FilesOf(entry), error)) {
      return FailedPrecondition(
          "{} has the shards of a cluster; give reeld its --config and --node, or read one alone, "
          "such as {}",
          directory.string(), entry.path().string());
    }
  }
  return absl::OkStatus();
}

}  // namespace

Node::Node(const std::filesystem::path& directory, NodeOptions options)
    : directory_(AbsolutePath(directory)), options_(std::move(options)) {}

absl::StatusOr<std::unique_ptr<Node>> Node::Open(const std::filesystem::path& directory,
                                                 NodeOptions options) {
  std::unique_ptr<Node> node(new Node(directory, std::move(options)));
  const Config& config = node->options_.config;
  REEL_RETURN_IF_ERROR(CheckLayout(directory, config.cluster));
  if (!config.archive.bucket.url.empty()) {
    REEL_RETURN_IF_ERROR(CheckCredentials(config.archive.bucket));
    node->environment_.archive = std::make_shared<Archive>(
        config.archive.bucket, config.archive.cache_mb << 20, TaskPool::BeginBlocking);
  }
  node->environment_.erasures =
      config.erasures.empty() ? ErasureFolderOf(node->directory_) : AbsolutePath(config.erasures);
  for (const WebhookConfig& webhook : config.webhooks) {
    absl::StatusOr<WebhookSender> sender = WebhookSender::Open(webhook);
    REEL_RETURN_IF_ERROR(At("webhook " + webhook.name, sender.status()));
    node->environment_.webhooks.push_back(*std::move(sender));
  }
  if (config.cluster.enabled()) {
    REEL_ASSIGN_OR_RETURN(node->cluster_, Cluster::Join(node->options_));
    node->environment_.cluster = node->cluster_.get();
  }
  for (uint32_t number = 0; number < config.cluster.shards(); ++number) {
    REEL_ASSIGN_OR_RETURN(node->shards_.emplace_back(),
                          Shard::Open(directory, number, node->environment_));
  }
  if (node->options_.threads) {
    node->ticking_ = Repeat([self = node.get()] {
      self->ticker_.Advance(self->now_ms());
      return Duration(Ticker::kSlotMs / 2);
    });
  }
  return node;
}

Node::~Node() { Close(); }

void Node::Close() {
  if (environment_.archive != nullptr) environment_.archive->bucket().Interrupt();
  ticking_ = {};
  for (const std::unique_ptr<Shard>& shard : shards_) {
    if (shard != nullptr) shard->Close();
  }
}

void Node::Step() {
  for (const std::unique_ptr<Shard>& shard : shards_) shard->Step();
  ticker_.Advance(now_ms());
}

std::unique_ptr<RecordSession> Node::NewRecordSession(Grant grant) {
  std::vector<GroupCommitter*> committers;
  committers.reserve(shards_.size());
  for (const std::unique_ptr<Shard>& shard : shards_) committers.push_back(&shard->committer());
  return std::make_unique<RecordSession>(std::move(committers), options_, metrics_,
                                         std::move(grant));
}

std::string Node::MetricsText() {
  const bool is_writable =
      health().ok() && std::ranges::all_of(shards_, &Shard::log_accepts_records);
  metrics_.writable.Set(is_writable ? 1 : 0);
  std::optional<uint64_t> oldest_backup_ms;
  for (const std::unique_ptr<Shard>& shard : shards_) {
    const std::shared_ptr<const Store> store = shard->store();
    if (store == nullptr) continue;
    const uint64_t backup_ms = LastBackupMs(store->database()).value_or(std::nullopt).value_or(0);
    oldest_backup_ms = std::min(oldest_backup_ms.value_or(backup_ms), backup_ms);
  }
  metrics_.last_backup.Set(static_cast<double>(oldest_backup_ms.value_or(0)) / 1000);
  return metrics_.Text();
}

std::string Node::UrlOfLink(const std::string& id) const {
  const std::string& public_url = options_.config.http.public_url;
  const MutexLock lock(mutex_);
  return fmt::format("{}#link={}", public_url.empty() ? http_url_ : public_url, id);
}

void Node::SetHttpUrl(std::string url) {
  const MutexLock lock(mutex_);
  http_url_ = std::move(url);
}

absl::StatusOr<Node::CallSlot> Node::ReserveCall(bool anonymous) {
  REEL_RETURN_IF_ERROR(serving());
  const size_t max_calls = options_.config.budget().calls() / (anonymous ? 2 : 1);
  const size_t open_calls = ++calls_;
  metrics_.calls.Increment();
  CallSlot slot(this, [](Node* node) {
    node->metrics_.calls.Decrement();
    --node->calls_;
  });
  if (open_calls <= max_calls) return slot;
  metrics_.overloads.Increment();
  return ResourceExhausted("the service has memory for {} open calls, and they are all taken",
                           max_calls);
}

void Node::Drain() {
  constexpr Duration kPollInterval(10);
  draining_ = true;
  ticker_.WakeAll();
  const auto start = std::chrono::steady_clock::now();
  while (calls_ > 0 && SecondsSince(start) < options_.config.drain_seconds) {
    std::this_thread::sleep_for(kPollInterval);
  }
  if (environment_.archive != nullptr) environment_.archive->bucket().Interrupt();
}

absl::Status Node::serving() const {
  return draining_ ? Unavailable("the service is stopping") : absl::OkStatus();
}

absl::Status Node::health() const {
  absl::Status status = serving();
  for (const std::unique_ptr<Shard>& shard : shards_) status.Update(shard->health());
  return status;
}

absl::Status Node::readiness() const {
  if (draining_) return Unavailable("stopping");
  // What is wrong with a shard may name files, so it is for the log alone.
  if (!health().ok()) return Unavailable("records cannot be taken");
  if (calls_ >= options_.config.budget().calls()) return Unavailable("out of memory for calls");
  if (!HasDescriptorFor(Port::kGrpc)) return Unavailable("out of file descriptors");
  return absl::OkStatus();
}

void Node::NoteRefusedConnection(std::string_view port) {
  constexpr int64_t kLogIntervalMs = 60'000;
  metrics_.refused_connections.Increment();
  if (now_ms() < next_refusal_log_ms_) return;
  next_refusal_log_ms_ = now_ms() + kLogIntervalMs;
  options_.log({LogEntry::kError,
                "connections are being refused",
                {{"port", std::string(port)},
                 {"cause", fmt::format("the limit of {} open files is nearly reached; raise it",
                                       DescriptorLimit())}}});
}

}  // namespace reel
