#include "services/ingest/group_committer.h"

#include <future>
#include <thread>
#include <utility>

#include "core/base/status.h"

namespace reel {

void GroupCommitter::Submit(Submission submission) {
  const int64_t now_ms = options_.now_ms();
  const int64_t wall_ms = options_.wall_ms();
  for (internal::Record& record : *submission.request.mutable_records()) {
    StampArrival(record, now_ms, wall_ms);
  }
  Queued queued{std::move(submission)};
  MutexLock lock(mutex_);
  if (stopping_) {
    lock.unlock();
    queued.on_settled(Unavailable("the service is stopping"));
    return;
  }
  const size_t max_queued_bytes =
      options_.config.budget().unsettled_bytes() / options_.config.cluster.shards();
  if (queued.stream != nullptr && queued_bytes_ > max_queued_bytes) {
    queued.dropped = true;
    queued.request = {};
    queued.bytes = 0;
  }
  const size_t least_bytes = target_.batching().least_bytes;
  const bool was_small = queued_bytes_ < least_bytes;
  queued_bytes_ += queued.bytes;
  queue_.push_back(std::move(queued));
  if (queue_.size() == 1 || (was_small && queued_bytes_ >= least_bytes)) submitted_.notify_one();
}

absl::Status GroupCommitter::CommitAndWait(internal::Record record) {
  const auto verdict = std::make_shared<std::promise<absl::Status>>();
  Submission submission{.bytes = record.ByteSizeLong()};
  submission.on_settled = [verdict](const auto& verdicts) {
    verdict->set_value(verdicts.ok() ? verdicts->front() : verdicts.status());
  };
  *submission.request.add_records() = std::move(record);
  Submit(std::move(submission));
  return verdict->get_future().get();
}

void GroupCommitter::Stop() {
  const MutexLock lock(mutex_);
  stopping_ = true;
  submitted_.notify_one();
}

bool GroupCommitter::Wait(Duration timeout) {
  const CommitTarget::Batching batching = target_.batching();
  std::this_thread::sleep_until(last_emptied_ + batching.min_interval);
  const auto has_enough = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return stopping_ || queued_bytes_ >= batching.least_bytes;
  };
  const auto has_work = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return stopping_ || !queue_.empty();
  };
  MutexLock lock(mutex_);
  submitted_.wait_until(lock, last_emptied_ + batching.max_interval, has_enough);
  submitted_.wait_for(lock, timeout, has_work);
  return !stopping_ || !queue_.empty();
}

std::vector<GroupCommitter::Queued> GroupCommitter::TakeBatch() {
  const size_t max_bytes = target_.batching().max_bytes;
  std::vector<Queued> batch;
  const MutexLock lock(mutex_);
  batch.reserve(queue_.size());
  size_t bytes = 0;
  while (!queue_.empty() && bytes < max_bytes) {
    bytes += queue_.front().bytes;
    batch.push_back(std::move(queue_.front()));
    queue_.pop_front();
  }
  queued_bytes_ -= bytes;
  if (!batch.empty() && queue_.empty()) last_emptied_ = Clock::now();
  return batch;
}

void GroupCommitter::Step() {
  target_.Maintain();
  std::vector<Queued> batch = TakeBatch();
  internal::Commit commit;
  claims_ = 0;
  for (Queued& queued : batch) queued.admission = Admit(queued, commit);
  absl::StatusOr<std::vector<absl::Status>> verdicts = std::vector<absl::Status>();
  if (!commit.records().empty()) verdicts = target_.Commit(commit);

  size_t next = 0;
  for (Queued& queued : batch) {
    queued.admission.Update(verdicts.status());
    if (!queued.admission.ok()) {
      if (queued.stream != nullptr) queued.stream->failure_.Update(queued.admission);
      queued.on_settled(queued.admission);
      continue;
    }
    const size_t records = queued.request.records_size();
    queued.on_settled(std::span<const absl::Status>(*verdicts).subspan(next, records));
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
    if (record.has_claim() && !record.late()) {
      ++claims_;
      if (claims_ > target_.room()) {
        record.mutable_claim()->set_full_at(options_.config.store_budget().live_matches());
      }
    }
    commit.add_records()->Swap(&record);
  }
  return absl::OkStatus();
}

}  // namespace reel
