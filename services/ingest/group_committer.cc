#include "services/ingest/group_committer.h"

#include <thread>
#include <utility>

#include "core/base/status.h"

namespace reel {

void GroupCommitter::Submit(Submission submission) {
  const int64_t now_ms = options_.now_ms();
  const int64_t wall_ms = options_.wall_ms();
  for (internal::Record& record : *submission.request.mutable_records())
    Stamp(record, now_ms, wall_ms);
  Queued queued{std::move(submission)};
  std::unique_lock lock(mutex_);
  if (stopping_) {
    lock.unlock();
    return queued.settled(Unavailable("the service is stopping"));
  }
  const size_t most = options_.config.budget().unsettled_bytes() / options_.config.cluster.shards();
  if (queued.stream != nullptr && queued_bytes_ > most) {
    queued.dropped = true;
    queued.request = {};
    queued.bytes = 0;
  }
  queued_bytes_ += queued.bytes;
  queue_.push_back(std::move(queued));
  if (queue_.size() == 1) submitted_.notify_one();
}

void GroupCommitter::Stop() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  submitted_.notify_one();
}

bool GroupCommitter::Wait(Duration longest) {
  std::this_thread::sleep_until(committed_ + target_.pace().between);
  std::unique_lock lock(mutex_);
  submitted_.wait_for(lock, longest, [&] { return stopping_ || !queue_.empty(); });
  return !stopping_ || !queue_.empty();
}

std::vector<GroupCommitter::Queued> GroupCommitter::Take() {
  const size_t most = target_.pace().bytes;
  std::vector<Queued> taken;
  const std::lock_guard lock(mutex_);
  taken.reserve(queue_.size());
  for (size_t bytes = 0; !queue_.empty() && bytes < most; queue_.pop_front()) {
    bytes += queue_.front().bytes;
    queued_bytes_ -= queue_.front().bytes;
    taken.push_back(std::move(queue_.front()));
  }
  if (!taken.empty() && queue_.empty()) committed_ = Clock::now();
  return taken;
}

void GroupCommitter::Step() {
  target_.Maintain();
  std::vector<Queued> taken = Take();
  internal::Commit commit;
  claims_ = 0;
  for (Queued& queued : taken) queued.admission = Admit(queued, commit);
  absl::StatusOr<std::vector<absl::Status>> verdicts = std::vector<absl::Status>();
  if (!commit.records().empty()) verdicts = target_.Commit(commit);

  size_t next = 0;
  for (Queued& queued : taken) {
    queued.admission.Update(verdicts.status());
    if (!queued.admission.ok()) {
      if (queued.stream != nullptr) queued.stream->failure_.Update(queued.admission);
      queued.settled(queued.admission);
      continue;
    }
    const size_t records = queued.request.records_size();
    queued.settled(std::span<const absl::Status>(*verdicts).subspan(next, records));
    next += records;
  }
}

absl::Status GroupCommitter::Admit(Queued& queued, internal::Commit& commit) {
  if (queued.stream == nullptr) {
    REEL_RETURN_IF_ERROR(target_.failure());
  } else {
    absl::Status& failure = queued.stream->failure_;
    if (queued.dropped) {
      metrics_.overloads.Increment();
      failure.Update(Unavailable(
          "the service is overloaded: records are coming faster than its disk takes them"));
    }
    failure.Update(target_.health());
    REEL_RETURN_IF_ERROR(failure);
  }
  for (internal::Record& record : *queued.request.mutable_records()) {
    if (record.has_claim() && !record.late() && ++claims_ > target_.room())
      record.mutable_claim()->set_full_at(options_.config.store_budget().live_matches());
    commit.add_records()->Swap(&record);
  }
  return absl::OkStatus();
}

}  // namespace reel
