// The one writer of a node's store: group commit, and closing the matches whose writers fall
// silent.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>

#include "services/store_keeper.h"
#include "services/watchers.h"

namespace reel {

// The other kinds of record are the service's own.
inline bool IsAWriters(const v1::Record& record) {
  return record.has_chunks() || record.has_claim() || record.has_heartbeat() || record.has_end() ||
         record.has_clip_chunks() || record.has_share();
}

// Submissions that must be committed in order, with none left out. So once one fails, all do.
class Lane {
  friend class Committer;
  absl::Status failure_;
};

struct Submission {
  // Given each record's verdict, or the failure that leaves them all to be sent again.
  using Settled = std::function<void(const absl::StatusOr<std::span<const absl::Status>>&)>;

  v1::RecordRequest request;
  size_t bytes = 0;                    // Of memory, roughly.
  std::map<int, absl::Status> denied;  // Records to leave out, by their place.
  std::shared_ptr<Lane> lane;  // A writer's. The service's own have none, and pass a full disk.
  Settled settled;
};

// Submit and Stop may be called from any thread, and the rest from one.
class Committer {
 public:
  // All of these must outlive it.
  Committer(StoreKeeper& keeper, const NodeOptions& options, Metrics& metrics, Watchers& watchers)
      : keeper_(keeper), options_(options), metrics_(metrics), watchers_(watchers) {}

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
    Clock::time_point arrived;
    bool dropped = false;  // For want of memory.
    int records = 0;
  };

  std::vector<Queued> Take();
  // Moves the records that may be tried into the commit.
  absl::Status Admit(Queued& queued, v1::RecordRequest& commit);
  absl::StatusOr<std::vector<Store::Outcome>> Commit(const v1::RecordRequest& commit);
  void Note(const v1::Record& record, const Store::Outcome& outcome);
  void Sweep();

  StoreKeeper& keeper_;
  const NodeOptions& options_;
  Metrics& metrics_;
  Watchers& watchers_;
  std::unordered_map<std::string, int64_t> last_heard_;  // Of live matches.
  size_t claims_ = 0;                                    // Of new ones, in the commit in hand.
  bool listening_ = false;  // Writers could be heard at the last sweep.
  std::optional<int64_t> swept_ms_;
  Clock::time_point committed_;

  std::mutex mutex_;
  std::condition_variable submitted_;
  std::deque<Queued> queue_;
  size_t queued_bytes_ = 0;
  bool stopping_ = false;
};

}  // namespace reel
