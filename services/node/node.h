// One running service: its shards, and all that its calls share. services/node/request_context.h is
// how a route reads from it, and services/ingest/record_session.h how a recorder writes.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"

#include "services/access/authenticator.h"
#include "services/ingest/record_session.h"
#include "services/node/feed.h"
#include "services/node/shard.h"
#include "services/runtime/ticker.h"

namespace reel {

// Safe to use from any thread.
class Node {
 public:
  // Counts as an open call for as long as it lives.
  using CallSlot = std::shared_ptr<void>;

  static absl::StatusOr<std::unique_ptr<Node>> Open(const std::filesystem::path& directory,
                                                    NodeOptions options = {});
  ~Node();
  // Commits what is waiting, and closes its stores. Every call then fails as unavailable. For one
  // thread at a time.
  void Close();

  // For a node with no threads and no cluster: does one round of the threads' work, except
  // archiving and webhooks.
  void Step();

  // Fails if the node is draining, or has as many calls as it has memory for. Anonymous callers are
  // held to half of them, so that they cannot crowd out recorders and kill cams.
  absl::StatusOr<CallSlot> ReserveCall(bool anonymous = false);
  // Takes no new calls, ends those that would wait, and gives the rest their time to finish.
  void Drain();
  // Not OK once draining has begun.
  absl::Status serving() const;
  // Not OK while recorders should go elsewhere.
  absl::Status health() const;
  // Not OK while a new client, of any kind, would be turned away. It is what health checks are
  // told.
  absl::Status readiness() const;
  // Counts a connection that there was no file descriptor for, and logs one each minute.
  void NoteRefusedConnection(std::string_view port);

  // For one Record stream. The node must outlive it.
  std::unique_ptr<RecordSession> NewRecordSession(Grant grant);

  const std::filesystem::path& directory() const { return directory_; }  // It is absolute.
  const NodeOptions& options() const { return options_; }
  int64_t now_ms() const { return options_.now_ms(); }
  int64_t wall_ms() const { return options_.wall_ms(); }
  const std::filesystem::path& erasure_folder() const { return environment_.erasures; }
  // The address at which a link plays in the viewer.
  std::string UrlOfLink(const std::string& id) const;
  // Says where the HTTP front is, for when the configuration gives no public address.
  void SetHttpUrl(std::string url);
  // Whether every caller is taken for an admin, because only this machine can reach the node.
  bool trusts_loopback() const { return !authenticator_.has_keys() && !options_.no_auth; }
  Metrics& metrics() { return metrics_; }
  std::string MetricsText();
  Authenticator& authenticator() { return authenticator_; }
  Notifier& notifier() { return notifier_; }  // Its topics are matches' ids.
  Ticker& ticker() { return ticker_; }
  // The feeds of matches that this node holds, and of those that it reads from other nodes.
  FeedRegistry& feeds() { return feeds_; }
  FeedRegistry& relay_feeds() { return relay_feeds_; }
  Cluster* cluster() const { return cluster_.get(); }  // Null for a single node.

  uint32_t shards() const { return shards_.size(); }
  Shard& shard(uint32_t number) const { return *shards_[number]; }
  uint32_t ShardOf(std::string_view match) const { return options_.config.cluster.ShardOf(match); }
  // Null unless this node holds the match's shard.
  std::shared_ptr<const Store> StoreOf(std::string_view match) const {
    return shard(ShardOf(match)).store();
  }

 private:
  Node(const std::filesystem::path& directory, NodeOptions options);

  const std::filesystem::path directory_;
  const NodeOptions options_;
  Metrics metrics_;
  Authenticator authenticator_{options_.config.tokens, options_.config.claims};
  Notifier notifier_;
  Ticker ticker_;
  FeedRegistry feeds_;
  FeedRegistry relay_feeds_;
  std::unique_ptr<Cluster> cluster_;
  Shard::Environment environment_{.options = options_, .metrics = metrics_, .notifier = notifier_};
  std::vector<std::unique_ptr<Shard>> shards_;
  std::atomic<size_t> calls_ = 0;
  std::atomic<bool> draining_ = false;
  std::atomic<int64_t> next_refusal_log_ms_ = 0;
  mutable Mutex mutex_;
  std::string http_url_ ABSL_GUARDED_BY(mutex_) = "http://127.0.0.1:7421/";
  std::jthread ticking_;
};

}  // namespace reel
