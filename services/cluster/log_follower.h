// Applies a shard's log to this node's store, and gives each entry's sender a receipt.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "core/port/mutex.h"
#include "services/cluster/log_appender.h"
#include "services/cluster/log_eraser.h"
#include "services/cluster/log_reader.h"
#include "services/ingest/store_writer.h"

namespace reel {

// Any thread may call `fault`. The rest is for one thread at a time.
class LogFollower {
 public:
  // All of these must outlive it.
  LogFollower(Cluster& cluster, uint32_t shard, StoreWriter& writer, LogAppender& appender,
              GroupCommitter& committer)
      : cluster_(cluster),
        shard_(shard),
        stream_(cluster.LogOf(shard)),
        writer_(writer),
        appender_(appender),
        committer_(committer),
        reader_(cluster, shard),
        eraser_(cluster, shard) {}

  // Reads from the store how far it has got in the log. It must be called first, and fails if the
  // store is another shard's.
  absl::Status LoadPosition();
  // Applies the entries that have come. Gives the pause before the next step.
  Duration Step();

  // Not OK if the log cannot bring the store up to date.
  absl::Status fault() const;

 private:
  using Clock = std::chrono::steady_clock;

  // An entry for which a receipt is owed.
  struct AppliedEntry {
    internal::Proposal proposal;  // Without its records.
    // It is false if the entry had no effect, because it was a repeat or came late.
    bool counted = false;
    int first_record = 0;  // Where its records are in the commit.
    int records = 0;
  };

  // Does the store's periodic work, and submits the records that abandon silent matches.
  void SweepStore();
  // Checks that the log goes on from the very entry that the store has reached. It fails as
  // Unavailable if it cannot tell.
  absl::Status VerifyPosition();
  absl::StatusOr<NatsConnection::StreamInfo> GetOrCreateStream();
  absl::Status ConfigureStream(bool exists);
  absl::Status Apply(const std::vector<std::string>& entries);
  // Moves `position_` on to this entry.
  absl::Status AdvancePosition(const internal::Proposal& proposal);
  void SendReceipt(const AppliedEntry& entry, const std::vector<absl::Status>& verdicts);
  // Sets or clears the fault, and logs any change. An Unavailable status changes nothing.
  void UpdateFault(const absl::Status& status);

  Cluster& cluster_;
  const uint32_t shard_;
  const NatsConnection::Stream stream_;
  StoreWriter& writer_;
  LogAppender& appender_;
  GroupCommitter& committer_;
  LogReader reader_;
  LogEraser eraser_;
  absl::Status last_configure_status_;
  internal::LogPlace position_;
  bool verified_ = false;
  const Clock::time_point started_at_ = Clock::now();
  Clock::time_point progressed_at_;
  // By node. Each is kept in case its node sends the entry again.
  std::map<std::string, internal::Receipt> last_receipts_;

  mutable Mutex mutex_;
  absl::Status fault_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace reel
