// Commits through a shard's log. Each commit is one entry, which is sent again until a holder has
// given its receipt. Only then is the next one sent, so that none can overtake another.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <optional>
#include <set>

#include "core/port/mutex.h"
#include "services/cluster/cluster.h"
#include "services/ingest/group_committer.h"

namespace reel {

// CommitTarget's methods follow its thread rules. Any thread may call the others.
class LogAppender final : public CommitTarget {
 public:
  // The cluster must outlive it.
  LogAppender(Cluster& cluster, uint32_t shard);

  // An entry costs as much as a hundred chunks, summed over the processes that it passes through.
  // So under a light load, it waits for as long as a recorder takes to make a chunk.
  Batching batching() const override {
    return {.min_interval = Duration(30),
            .max_interval = Duration(100),
            .least_bytes = 64 << 10,
            .max_bytes = 1 << 20};
  }
  absl::Status health() const override;
  absl::Status failure() const override;
  size_t room() const override { return room_; }
  void Maintain() override;
  absl::StatusOr<std::vector<absl::Status>> Commit(internal::Commit& commit) override;

  void OnReceipt(const internal::Receipt& receipt);
  // Later entries carry these two values, for the other holders to see. Each is as in Proposal.
  void SetBase(std::optional<uint64_t> base);
  void SetApplied(uint64_t sequence) { applied_ = sequence; }
  // Commits then fail promptly.
  void Stop();
  // Whether the last entry could not be delivered.
  bool failing() const { return failing_; }

  // Whether this node, as a holder, gives its receipts about as soon as any other does.
  bool keeping_up() const;
  // Whether this node, as a holder, has applied an entry that it sent a moment ago.
  bool is_current() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct SentEntry {
    Clock::time_point sent_at = Clock::now();
    std::optional<Clock::time_point> first_receipt_at;
    std::map<std::string, internal::Receipt> receipts;  // By holder.
  };

  // Sends the bytes until the first receipt has come. It releases the lock meanwhile, which clang's
  // analysis cannot follow in a parameter.
  absl::Status Deliver(const std::string& bytes, const SentEntry& entry, MutexLock& lock)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) ABSL_NO_THREAD_SAFETY_ANALYSIS;
  // Updates `failing_`, and logs any change.
  void NoteDelivery(const absl::Status& delivered) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void WaitForOtherHolders(const SentEntry& entry, MutexLock& lock)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Notes what the receipts say of the holders, and gives the records' verdicts.
  absl::StatusOr<std::vector<absl::Status>> ReadReceipts(const SentEntry& entry, size_t records)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Cluster& cluster_;
  const uint32_t shard_;
  const NatsConnection::Stream stream_;
  const std::string& node_;
  size_t room_ = SIZE_MAX;
  uint64_t acknowledged_ = 0;  // As in Proposal.
  Clock::time_point probe_due_;
  std::atomic<bool> failing_ = false;
  std::atomic<uint64_t> applied_ = 0;

  mutable Mutex mutex_;
  std::condition_variable receipt_arrived_;
  uint64_t number_ ABSL_GUARDED_BY(mutex_) = 0;                           // That of the last entry.
  std::map<uint64_t, SentEntry> recent_entries_ ABSL_GUARDED_BY(mutex_);  // By number.
  // The holders that answer soon enough to be worth waiting for.
  std::set<std::string> prompt_holders_ ABSL_GUARDED_BY(mutex_);
  Clock::time_point current_until_ ABSL_GUARDED_BY(mutex_);
  std::optional<uint64_t> base_ ABSL_GUARDED_BY(mutex_);
  // Not OK if every holder that answered the last entry is refusing records.
  absl::Status holders_health_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  NatsConnection::Subscription receipts_;
};

}  // namespace reel
