// Commits through a shard's log. Each is one entry, which is sent until a holder has given its
// receipt; only then is the next one sent, so none can overtake or outlive another.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "services/cluster/cluster.h"
#include "services/ingest/group_committer.h"

namespace reel {

// What is its own, and not CommitTarget's, may be called from any thread.
class LogAppender final : public CommitTarget {
 public:
  // The cluster must outlive it.
  LogAppender(Cluster& cluster, uint32_t shard);

  // An entry costs far more than a chunk, in every process that it passes through.
  Pace pace() const override { return {Duration(30), 1 << 20}; }
  absl::Status health() const override;
  absl::Status failure() const override;
  size_t room() const override { return room_; }
  void Maintain() override;
  absl::StatusOr<std::vector<absl::Status>> Commit(internal::Commit& commit) override;

  void Take(const internal::Receipt& receipt);
  void SetBase(std::optional<uint64_t> base);
  void SetApplied(uint64_t sequence) { applied_ = sequence; }  // For the other holders to see.
  void Stop();                                                 // Commits then fail promptly.
  bool failing() const { return failing_; }

  // Of this node as a holder: whether it answers about as soon as any other does, and whether it
  // has applied an entry that was sent a moment ago.
  bool keeping_up() const;
  bool current() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Round {
    Clock::time_point sent = Clock::now();
    std::optional<Clock::time_point> answered;
    std::map<std::string, internal::Receipt> receipts;  // By holder.
  };

  absl::Status Deliver(const std::string& entry, const Round& round,
                       std::unique_lock<std::mutex>& lock);
  void AwaitTheRest(const Round& round, std::unique_lock<std::mutex>& lock);
  absl::StatusOr<std::vector<absl::Status>> Conclude(const Round& round, size_t records);

  Cluster& cluster_;
  const uint32_t shard_;
  const NatsConnection::Stream stream_;
  const std::string& node_;
  size_t room_ = SIZE_MAX;
  Clock::time_point pulse_due_;
  std::atomic<bool> failing_ = false;
  std::atomic<uint64_t> applied_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable answered_;
  uint64_t number_ = 0;
  std::map<uint64_t, Round> rounds_;  // The recent ones, by number.
  std::set<std::string> prompt_;      // The holders that are worth waiting for.
  Clock::time_point current_until_;
  std::optional<uint64_t> base_;
  absl::Status trouble_;
  bool stopping_ = false;
  NatsConnection::Subscription receipts_;
};

}  // namespace reel
