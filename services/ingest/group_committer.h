// Group commit: the one way in for a shard's records.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/port/mutex.h"
#include "internal/journal.pb.h"
#include "services/runtime/metrics.h"
#include "services/runtime/node_options.h"

namespace reel {

// Whether a recorder may send it. The service makes the other kinds of record itself.
inline bool IsFromWriter(const internal::Record& record) {
  return record.has_chunks() || record.has_claim() || record.has_heartbeat() || record.has_end() ||
         record.has_clip_chunks() || record.has_share() || record.has_kill_cam();
}

inline void StampArrival(internal::Record& record, int64_t now_ms, int64_t wall_ms) {
  record.set_received_ms(now_ms);
  // It is rounded to whole seconds, so that it is 0, and takes no space, until the clock is set.
  record.set_clock_step_ms((wall_ms - now_ms) / 1000 * 1000);
}

// Where commits go: straight into a store, or into a cluster's log.
class CommitTarget {
 public:
  struct Batching {
    // A commit costs as much as many chunks do, so chunks are gathered for this long.
    Duration min_interval;
    // One that would be smaller than `least_bytes` waits for up to this long instead.
    Duration max_interval = min_interval;
    size_t least_bytes = 0;
    size_t max_bytes;  // A commit that has reached this takes no further submission.
  };

  virtual ~CommitTarget() = default;

  virtual Batching batching() const = 0;
  // Not OK while writers' records cannot be committed. Any thread may call it.
  virtual absl::Status health() const = 0;
  // Not OK while even the service's own records cannot be. Any thread may call it.
  virtual absl::Status failure() const = 0;
  // How many more live matches there is memory for.
  virtual size_t room() const = 0;

  // Does periodic work. It is called before each commit, and often between them.
  virtual void Maintain() = 0;
  // Gives each record's verdict, once the commit is durable. It may move the records out.
  virtual absl::StatusOr<std::vector<absl::Status>> Commit(internal::Commit& commit) = 0;
};

// Submissions that must be committed in order, with none left out. So once one fails, all do.
class OrderedStream {
  friend class GroupCommitter;
  absl::Status failure_;
};

struct Submission {
  // It is given each record's verdict, or the failure that leaves them all to be sent again.
  using Settled = std::function<void(const absl::StatusOr<std::span<const absl::Status>>&)>;

  internal::Commit request;
  size_t bytes = 0;  // Of memory, roughly.
  // Null for the service's own records, which are committed even when the disk is nearly full.
  std::shared_ptr<OrderedStream> stream;
  Settled on_settled = [](const auto& /*verdicts*/) {};
};

// Submit, CommitAndWait and Stop may be called from any thread, and the rest from one.
class GroupCommitter {
 public:
  // All of these must outlive it.
  GroupCommitter(CommitTarget& target, const NodeOptions& options, Metrics& metrics)
      : target_(target), options_(options), metrics_(metrics) {}

  // Returns at once. `on_settled` is called after the sync, in Step and in the order of submission.
  void Submit(Submission submission);
  // Submits one of the service's own records, and waits for its verdict. The thread that calls Step
  // must not call this.
  absl::Status CommitAndWait(internal::Record record);
  // Later submissions fail at once.
  void Stop();

  // Waits until a commit is due, or for the timeout. Gives false once it has stopped and is idle.
  bool Wait(Duration timeout);
  // Makes one commit of what is queued.
  void Step();

 private:
  using Clock = std::chrono::steady_clock;

  struct Queued : Submission {
    bool dropped = false;  // For want of memory.
    absl::Status admission;
  };

  std::vector<Queued> TakeBatch();
  // Moves the submission's records into the commit, and leaves as many empty ones behind.
  absl::Status Admit(Queued& queued, internal::Commit& commit);

  CommitTarget& target_;
  const NodeOptions& options_;
  Metrics& metrics_;
  size_t claims_ = 0;               // How many the commit that is being built has.
  Clock::time_point last_emptied_;  // When a commit last took all that was queued.

  Mutex mutex_;
  std::condition_variable submitted_;
  std::deque<Queued> queue_ ABSL_GUARDED_BY(mutex_);
  size_t queued_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace reel
