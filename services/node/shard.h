// One shard as this node has it: a way in for records and, if the node holds it, its store and all
// that looks after that. A node that is no part of a cluster has one shard, and holds it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <thread>

#include "services/access/delay_clock.h"
#include "services/background/archiver.h"
#include "services/background/retention.h"
#include "services/ingest/store_writer.h"

namespace reel {

class Cluster;
class LogFollower;
class LogAppender;

// Safe to use from any thread.
class Shard {
 public:
  // What a node's shards share. It must outlive them.
  struct Setting {
    const NodeOptions& options;
    Metrics& metrics;
    Notifier& notifier;
    std::shared_ptr<Archive> archive;  // Null if there is none,
    Cluster* cluster;                  // and likewise.
  };

  enum class Standing {
    kUnfit,    // Its store is absent, behind, or cannot follow the log.
    kUnsure,   // It has all that it knows of, but the log is not answering.
    kCurrent,  // It was at the log's end a moment ago.
  };

  static absl::StatusOr<std::unique_ptr<Shard>> Open(const std::filesystem::path& directory,
                                                     uint32_t number, const Setting& setting);
  ~Shard();
  // Commits what is waiting, ends its threads and closes its store. For one thread at a time.
  void Close();

  // For a node with no threads and no cluster: does a round of their work, but for archiving.
  void Step();

  GroupCommitter& committer() { return *committer_; }
  const DelayClock& delay_clock() const { return delay_clock_; }
  std::shared_ptr<const Store> store() const { return writer_ ? writer_->store() : nullptr; }
  Standing standing() const;
  // Whether its log took the last entry that was sent from here.
  bool log_is_taking() const;
  // Not OK while this node is cut off from NATS, or its store of the shard is unwritable or unfit.
  absl::Status health() const;

 private:
  Shard(uint32_t number, const Setting& setting);

  void Start();
  void Commit();

  const uint32_t number_;
  const Setting& setting_;
  DelayClock delay_clock_{setting_.options.now_ms};
  std::optional<StoreWriter> writer_;
  std::unique_ptr<LogAppender> appender_;
  std::optional<GroupCommitter> committer_;
  std::unique_ptr<LogFollower> follower_;
  std::optional<Retention> retention_;
  std::optional<Archiver> archiver_;
  bool closed_ = false;
  std::thread committing_;
  std::jthread following_;
  std::jthread cleaning_;
  std::jthread archiving_;
};

}  // namespace reel
