// The service's half of a Record stream, free of any transport: requests go to their shards'
// committers as they come, and what is settled is reported in order. core/remote/send_queue.h is
// the other half.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/port/mutex.h"
#include "services/access/grant.h"
#include "services/ingest/group_committer.h"

namespace reel {

// For one thread at a time. It must last until every request that it has taken is settled.
class RecordSession {
 public:
  // There is a committer for each shard. They, the options and the metrics must outlive it.
  RecordSession(std::vector<GroupCommitter*> committers, const NodeOptions& options,
                Metrics& metrics, Grant grant);

  // A writer that outruns the disk is held back here, and then by gRPC's flow control.
  bool has_room() const;
  // Takes a serialised RecordRequest. `wake` is called once, from any thread, when that has been
  // settled or has failed. Returns false for a malformed request, which closes the session
  // at once and never calls `wake`.
  bool HandleRequest(std::string_view bytes, std::function<void()> wake);
  // The session then takes no more requests, and ends with this outcome once all have been
  // reported.
  void Close(const absl::Status& outcome);

  std::optional<v1::RecordResponse> NextResponse();
  // Present once the stream should end.
  std::optional<absl::Status> outcome() const;

 private:
  struct Request {
    size_t bytes = 0;
    std::function<void()> wake;
    std::vector<absl::Status> verdicts;
    std::vector<uint32_t> shards;  // Each record's, or kNoShard for one that is refused here.
    size_t shards_pending = 0;     // How many have yet to give their verdicts.
    absl::Status failure;
    std::chrono::steady_clock::time_point arrived = std::chrono::steady_clock::now();
  };

  static constexpr uint32_t kNoShard = UINT32_MAX;

  // Moves each record that the grant allows into the submission for its shard.
  std::map<uint32_t, Submission> SplitByShard(internal::Commit& records, Request& request) const;
  // Called on the thread of the shard's committer.
  void OnSettled(Request& request, uint32_t shard,
                 const absl::StatusOr<std::span<const absl::Status>>& verdicts);
  void AddToResponse(const Request& request) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::vector<GroupCommitter*> committers_;
  const NodeOptions& options_;
  Metrics& metrics_;
  const Grant grant_;
  std::vector<std::shared_ptr<OrderedStream>> streams_;  // By shard.

  mutable Mutex mutex_;
  std::deque<Request> requests_ ABSL_GUARDED_BY(mutex_);
  // Nothing after a request that failed may be reported.
  bool failed_ ABSL_GUARDED_BY(mutex_) = false;
  std::optional<absl::Status> outcome_ ABSL_GUARDED_BY(mutex_);
  v1::RecordResponse unsent_ ABSL_GUARDED_BY(mutex_);
  uint64_t settled_records_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t unsettled_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace reel
