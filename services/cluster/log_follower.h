// Applies a shard's log to this node's store, and gives each entry's sender a receipt.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "services/cluster/log_appender.h"
#include "services/cluster/log_eraser.h"
#include "services/cluster/log_reader.h"
#include "services/ingest/store_writer.h"

namespace reel {

// For one thread at a time, but for `fault`.
class LogFollower {
 public:
  struct Parts {
    StoreWriter& writer;
    LogAppender& appender;
    GroupCommitter& committer;
  };

  // All of these must outlive it.
  LogFollower(Cluster& cluster, uint32_t shard, const Parts& parts)
      : cluster_(cluster),
        shard_(shard),
        stream_(cluster.LogOf(shard)),
        parts_(parts),
        reader_(cluster, shard),
        eraser_(cluster, shard) {}

  // Comes first. It fails if the store is another shard's.
  absl::Status TakePlace();
  Duration Step();  // Gives the pause to take.

  // Not OK if the log cannot bring the store up to date.
  absl::Status fault() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Applied {
    internal::Proposal proposal;  // Less its records.
    int first = 0;                // In the commit.
    int records = -1;             // If it counted.
  };

  // Checks that the log goes on from the very entry that the store has reached. It fails as
  // Unavailable if it cannot tell.
  absl::Status Verify();
  absl::StatusOr<NatsConnection::Extent> MeasureOrMake();
  absl::Status Configure(bool exists);
  absl::Status Apply(const std::vector<std::string>& entries);
  void Answer(const Applied& applied, const std::vector<absl::Status>& verdicts);
  void Report(const absl::Status& status);

  Cluster& cluster_;
  const uint32_t shard_;
  const NatsConnection::Stream stream_;
  const Parts parts_;
  LogReader reader_;
  LogEraser eraser_;
  absl::Status configured_;  // How making or altering the stream last went.
  internal::LogPlace place_;
  bool verified_ = false;
  const Clock::time_point started_ = Clock::now();
  Clock::time_point progressed_;
  std::map<std::string, internal::Receipt>
      receipts_;  // The last for each node, which may ask again.

  mutable std::mutex mutex_;
  absl::Status fault_;
};

}  // namespace reel
