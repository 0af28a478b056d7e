#include "services/committer.h"

#include <cstdlib>
#include <thread>
#include <utility>

#include "core/match/status.h"
#include "core/match/text.h"

namespace reel {
namespace {

// A sync costs as much as a hundred chunks do, so under load they wait this long for company.
constexpr Duration kBetweenCommits(10);
constexpr size_t kCommitBytes = 8 << 20;
constexpr int64_t kSweepMs = 200;
// Longer than any window, so that each is sealed whole. It is also about what a restart must
// replay.
constexpr int64_t kSealAfterMs = 15'000;

}  // namespace

void Committer::Submit(Submission submission) {
  const int64_t now_ms = options_.now_ms();
  for (v1::Record& record : *submission.request.mutable_records()) record.set_received_ms(now_ms);
  Queued queued{std::move(submission), Clock::now()};
  queued.records = queued.request.records_size();
  std::unique_lock lock(mutex_);
  if (stopping_) {
    lock.unlock();
    return queued.settled(Unavailable("the service is stopping"));
  }
  if (queued.lane != nullptr && queued_bytes_ > options_.config.budget().unsettled_bytes()) {
    queued.dropped = true;
    queued.request = {};
    queued.bytes = 0;
  }
  queued_bytes_ += queued.bytes;
  queue_.push_back(std::move(queued));
  if (queue_.size() == 1) submitted_.notify_one();
}

void Committer::Stop() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  submitted_.notify_one();
}

bool Committer::Wait(Duration longest) {
  std::this_thread::sleep_until(committed_ + kBetweenCommits);
  std::unique_lock lock(mutex_);
  submitted_.wait_for(lock, longest, [&] { return stopping_ || !queue_.empty(); });
  return !stopping_ || !queue_.empty();
}

std::vector<Committer::Queued> Committer::Take() {
  std::vector<Queued> taken;
  const std::lock_guard lock(mutex_);
  taken.reserve(queue_.size());
  for (size_t bytes = 0; !queue_.empty() && bytes < kCommitBytes; queue_.pop_front()) {
    bytes += queue_.front().bytes;
    queued_bytes_ -= queue_.front().bytes;
    taken.push_back(std::move(queue_.front()));
  }
  if (!taken.empty() && queue_.empty()) committed_ = Clock::now();
  return taken;
}

void Committer::Step() {
  Sweep();
  std::vector<Queued> taken = Take();
  v1::RecordRequest commit;
  std::vector<absl::Status> admissions;
  admissions.reserve(taken.size());
  claims_ = 0;
  for (Queued& queued : taken) admissions.push_back(Admit(queued, commit));
  absl::StatusOr<std::vector<Store::Outcome>> outcomes = Commit(commit);

  std::vector<absl::Status> verdicts;
  for (size_t i = 0, next = 0; i < taken.size(); ++i) {
    Queued& queued = taken[i];
    admissions[i].Update(outcomes.status());
    if (!admissions[i].ok()) {
      if (queued.lane != nullptr) queued.lane->failure_.Update(admissions[i]);
      queued.settled(admissions[i]);
      continue;
    }
    verdicts.clear();
    for (int place = 0; place < queued.records; ++place) {
      const auto denial = queued.denied.find(place);
      verdicts.push_back(denial != queued.denied.end() ? denial->second
                                                       : std::move((*outcomes)[next++].verdict));
    }
    if (queued.lane != nullptr) {
      const auto refused = std::ranges::count(verdicts, false, &absl::Status::ok);
      metrics_.records.Increment(static_cast<double>(queued.records - refused));
      metrics_.refusals.Increment(static_cast<double>(refused));
      metrics_.acknowledgement.Observe(SecondsSince(queued.arrived));
    }
    queued.settled(std::span<const absl::Status>(verdicts));
  }
}

absl::Status Committer::Admit(Queued& queued, v1::RecordRequest& commit) {
  if (queued.lane == nullptr) {
    REEL_RETURN_IF_ERROR(keeper_.failure());
  } else {
    absl::Status& failure = queued.lane->failure_;
    if (queued.dropped) {
      metrics_.overloads.Increment();
      failure.Update(Unavailable(
          "the service is overloaded: records are coming faster than its disk takes them"));
    }
    failure.Update(keeper_.health());
    REEL_RETURN_IF_ERROR(failure);
  }
  const size_t most_live = options_.config.budget().live_matches();
  for (int place = 0; place < queued.records; ++place) {
    v1::Record& record = *queued.request.mutable_records(place);
    if (queued.denied.contains(place)) continue;
    if (record.has_claim() && !record.late() && !last_heard_.contains(record.match()) &&
        last_heard_.size() + ++claims_ > most_live) {
      metrics_.overloads.Increment();
      queued.denied[place] = ResourceExhausted(
          "match {}: the service has memory for {} live matches, and they are all taken",
          Quoted(record.match()), most_live);
      continue;
    }
    commit.add_records()->Swap(&record);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Store::Outcome>> Committer::Commit(const v1::RecordRequest& commit) {
  absl::StatusOr<std::vector<Store::Outcome>> outcomes = keeper_.store()->Apply(commit);
  if (!outcomes.ok()) {
    keeper_.Fail(outcomes.status());
    return keeper_.failure();
  }
  for (int i = 0; i < commit.records_size(); ++i) Note(commit.records(i), (*outcomes)[i]);
  metrics_.ingest_bytes.Increment(commit.GetCachedSize());
  metrics_.live_matches.Set(static_cast<double>(last_heard_.size()));
  return outcomes;
}

void Committer::Note(const v1::Record& record, const Store::Outcome& outcome) {
  const std::string& match = record.match();
  if (!outcome.live) last_heard_.erase(match);
  if (!outcome.verdict.ok()) {
    if (record.has_claim())
      options_.log(
          {LogEntry::kWarning, "a claim was refused", {{"cause", Message(outcome.verdict)}}});
    return;
  }
  if (outcome.live && IsAWriters(record) && !record.late())
    last_heard_[match] = record.received_ms();
  if (!record.has_heartbeat()) watchers_.Wake(match, outcome.live ? outcome.last_tick : kMaxTick);
  if (outcome.new_gaps > 0) {
    metrics_.gaps.Increment(outcome.new_gaps);
    options_.log({LogEntry::kWarning, "a match has a gap", {{"match", match}}});
  }
  if (record.has_abandon()) {
    metrics_.abandoned.Increment();
    options_.log({LogEntry::kWarning, "a match was abandoned", {{"match", match}}});
  }
  if (record.has_remove())
    options_.log({LogEntry::kInfo, "a match was deleted", {{"match", match}}});
}

void Committer::Sweep() {
  const int64_t now_ms = options_.now_ms();
  if (swept_ms_ && std::abs(now_ms - *swept_ms_) < kSweepMs) return;
  swept_ms_ = now_ms;
  const bool had_failed = !keeper_.failure().ok();
  keeper_.Inspect();
  const std::shared_ptr<Store> store = keeper_.store();
  if (keeper_.failure().ok()) keeper_.Fail(store->Tidy(now_ms - kSealAfterMs));

  // Writers that could not be heard get their full time again.
  const bool was_listening = std::exchange(listening_, keeper_.health().ok()) && !had_failed;
  if (!listening_) return;
  if (!was_listening) {
    last_heard_.clear();
    for (std::string& match : store->LiveMatches().value_or(std::vector<std::string>()))
      last_heard_[std::move(match)] = now_ms;
  }
  v1::RecordRequest silent;
  for (const auto& [match, heard_ms] : last_heard_) {
    if (static_cast<double>(now_ms - heard_ms) < 1000 * options_.config.abandon_after_seconds)
      continue;
    v1::Record& record = *silent.add_records();
    record.set_match(match);
    record.set_received_ms(now_ms);
    record.mutable_abandon();
  }
  Commit(silent).IgnoreError();
}

}  // namespace reel
