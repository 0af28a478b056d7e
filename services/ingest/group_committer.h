// Group commit: the one way in for a shard's records.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "internal/journal.pb.h"
#include "services/runtime/metrics.h"
#include "services/runtime/node_options.h"

namespace reel {

// The other kinds of record are the service's own.
inline bool IsFromWriter(const internal::Record& record) {
  return record.has_chunks() || record.has_claim() || record.has_heartbeat() || record.has_end() ||
         record.has_clip_chunks() || record.has_share() || record.has_kill_cam();
}

inline void Stamp(internal::Record& record, int64_t now_ms, int64_t wall_ms) {
  record.set_received_ms(now_ms);
  // In whole seconds, so that it costs nothing until the clock is set.
  record.set_clock_step_ms((wall_ms - now_ms) / 1000 * 1000);
}

// Where commits go: straight into a store, or into a cluster's log.
class CommitTarget {
 public:
  struct Pace {
    Duration between;  // A commit costs as much as many chunks do, so they wait for company.
    size_t bytes;      // After which a commit takes no further submission.
  };

  virtual ~CommitTarget() = default;

  virtual Pace pace() const = 0;
  // `health` is not OK while writers must wait, and `failure` while the service's own records must
  // too. Both may be called from any thread.
  virtual absl::Status health() const = 0;
  virtual absl::Status failure() const = 0;
  virtual size_t room() const = 0;  // For more live matches.

  // Whatever must be done from time to time. It comes before each commit, and often between them.
  virtual void Maintain() = 0;
  // Gives each record's verdict, once it is safe. It may take the records.
  virtual absl::StatusOr<std::vector<absl::Status>> Commit(internal::Commit& commit) = 0;
};

// Submissions that must be committed in order, with none left out. So once one fails, all do.
class OrderedStream {
  friend class GroupCommitter;
  absl::Status failure_;
};

struct Submission {
  // Given each record's verdict, or the failure that leaves them all to be sent again.
  using Settled = std::function<void(const absl::StatusOr<std::span<const absl::Status>>&)>;

  internal::Commit request;
  size_t bytes = 0;  // Of memory, roughly.
  std::shared_ptr<OrderedStream>
      stream;  // A writer's. The service's own have none, and pass a full disk.
  Settled settled = [](const auto& /*verdicts*/) {};
};

// Submit and Stop may be called from any thread, and the rest from one.
class GroupCommitter {
 public:
  // All of these must outlive it.
  GroupCommitter(CommitTarget& target, const NodeOptions& options, Metrics& metrics)
      : target_(target), options_(options), metrics_(metrics) {}

  // Returns at once. `settled` is called after the sync, in Step and in the order of submission.
  void Submit(Submission submission);
  // Later submissions fail at once.
  void Stop();

  // Waits until a commit is due, but no longer than this. Gives false once it has stopped and is
  // idle.
  bool Wait(Duration longest);
  void Step();

 private:
  using Clock = std::chrono::steady_clock;

  struct Queued : Submission {
    bool dropped = false;  // For want of memory.
    absl::Status admission;
  };

  std::vector<Queued> Take();
  // Moves its records into the commit, and leaves as many empty ones.
  absl::Status Admit(Queued& queued, internal::Commit& commit);

  CommitTarget& target_;
  const NodeOptions& options_;
  Metrics& metrics_;
  size_t claims_ = 0;  // In the commit in hand.
  Clock::time_point committed_;

  std::mutex mutex_;
  std::condition_variable submitted_;
  std::deque<Queued> queue_;
  size_t queued_bytes_ = 0;
  bool stopping_ = false;
};

}  // namespace reel
