// One shard as this node has it: a way in for records and, if the node holds it, its store and all
// that looks after that. A node that is not in a cluster has one shard, and holds it.
#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "services/access/delay_clock.h"
#include "services/background/archiver.h"
#include "services/background/retention.h"
#include "services/background/webhook.h"
#include "services/ingest/store_writer.h"

namespace reel {

class Cluster;
class LogFollower;
class LogAppender;

// Safe to use from any thread.
class Shard {
 public:
  // What a node's shards share. It must outlive them.
  struct Environment {
    const NodeOptions& options;
    Metrics& metrics;
    Notifier& notifier;
    std::shared_ptr<Archive> archive;  // Null if none is configured.
    Cluster* cluster = nullptr;        // Null for a single node.
    std::filesystem::path erasures;
    std::vector<WebhookSender> webhooks;
  };

  // How up to date this node's copy of the shard is, from worst to best.
  enum class Freshness {
    kUnusable,     // Its store is absent, is behind, or cannot follow the log.
    kUnconfirmed,  // It has applied all that it knows of, but the log is not answering.
    kCurrent,      // It was at the log's end a moment ago.
  };

  static absl::StatusOr<std::unique_ptr<Shard>> Open(const std::filesystem::path& directory,
                                                     uint32_t number,
                                                     const Environment& environment);
  ~Shard();
  // Commits what is waiting, ends its threads and closes its store. For one thread at a time.
  void Close();

  // For a node with no threads and no cluster: does one round of the threads' work, except
  // archiving and webhooks.
  void Step();

  GroupCommitter& committer() { return *committer_; }
  const DelayClock& delay_clock() const { return delay_clock_; }
  // Null unless this node holds the shard.
  std::shared_ptr<const Store> store() const { return writer_ ? writer_->store() : nullptr; }
  Freshness freshness() const;
  // Whether its log took the last entry that was sent from here.
  bool log_accepts_records() const;
  // Not OK while this node is cut off from NATS, or its store of the shard is unwritable or
  // unusable.
  absl::Status health() const;

 private:
  Shard(uint32_t number, const Environment& environment);

  // Opens the store, which only a holder has.
  absl::Status OpenWriter(const std::filesystem::path& directory);
  // Makes the parts that keep the store up to date, expire and archive its matches, and deliver its
  // changes. `rank` is this node's among the shard's holders.
  absl::Status AddHolderParts(size_t rank);
  void StartThreads();
  void CommitUntilStopped();

  const uint32_t number_;
  const Environment& environment_;
  DelayClock delay_clock_{environment_.options.now_ms};
  std::optional<StoreWriter> writer_;
  std::unique_ptr<LogAppender> appender_;
  std::optional<GroupCommitter> committer_;
  std::unique_ptr<LogFollower> follower_;
  std::optional<Retention> retention_;
  std::optional<Archiver> archiver_;
  std::list<Webhook> webhooks_;
  bool closed_ = false;
  std::thread committing_;
  std::jthread following_;
  std::jthread tidying_;
  std::jthread expiring_;
  std::jthread archiving_;
  std::vector<std::jthread> delivering_;
};

}  // namespace reel
