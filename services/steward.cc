#include "services/steward.h"

#include <algorithm>
#include <cmath>

#include "core/match/status.h"

namespace reel {
namespace {

constexpr int64_t kSweepMs = 200;
// Longer than any window, so that each is sealed whole. It is also about what a restart must
// replay.
constexpr int64_t kSealAfterMs = 15'000;

}  // namespace

size_t Steward::room() const {
  const size_t most = options_.config.store_budget().live_matches();
  return most - std::min(most, last_heard_.size());
}

void Steward::Tend() {
  v1::RecordRequest silent = Sweep(/*audible=*/true);
  if (!silent.records().empty()) Commit(silent).IgnoreError();
}

absl::StatusOr<std::vector<absl::Status>> Steward::Commit(v1::RecordRequest& commit) {
  absl::StatusOr<std::vector<Store::Outcome>> outcomes = keeper_.store()->Apply(commit);
  if (!outcomes.ok()) {
    keeper_.Fail(outcomes.status());
    return keeper_.failure();
  }
  std::vector<absl::Status> verdicts;
  verdicts.reserve(outcomes->size());
  for (int i = 0; i < commit.records_size(); ++i) {
    if (!commit.records(i).has_place()) Note(commit.records(i), (*outcomes)[i]);
    verdicts.push_back(std::move((*outcomes)[i].verdict));
  }
  metrics_.ingest_bytes.Increment(commit.GetCachedSize());
  live_matches_.Set(last_heard_.size());
  return verdicts;
}

void Steward::Note(const v1::Record& record, const Store::Outcome& outcome) {
  const std::string& match = record.match();
  const bool ended = !outcome.live && last_heard_.erase(match) > 0;
  if (!outcome.verdict.ok()) {
    if (record.claim().has_full_at() && !outcome.live) metrics_.overloads.Increment();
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
  if (record.has_abandon() && ended) {
    metrics_.abandoned.Increment();
    options_.log({LogEntry::kWarning, "a match was abandoned", {{"match", match}}});
  }
  if (record.has_remove())
    options_.log({LogEntry::kInfo, "a match was deleted", {{"match", match}}});
}

v1::RecordRequest Steward::Sweep(bool audible) {
  v1::RecordRequest silent;
  const int64_t now_ms = options_.now_ms();
  if (swept_ms_ && std::abs(now_ms - *swept_ms_) < kSweepMs) return silent;
  swept_ms_ = now_ms;
  const bool had_failed = !keeper_.failure().ok();
  keeper_.Inspect();
  const std::shared_ptr<Store> store = keeper_.store();
  if (keeper_.failure().ok()) keeper_.Fail(store->Tidy(now_ms - kSealAfterMs));

  // Writers that could not be heard get their full time again.
  if (had_failed || !audible || !keeper_.health().ok()) {
    listening_since_ms_.reset();
    return silent;
  }
  if (!listening_since_ms_) {
    last_heard_.clear();
    for (std::string& match : store->LiveMatches().value_or(std::vector<std::string>()))
      last_heard_[std::move(match)] = now_ms;
    live_matches_.Set(last_heard_.size());
  }
  listening_since_ms_ = std::min(now_ms, listening_since_ms_.value_or(now_ms));
  const int64_t since_ms = now_ms - std::llround(1000 * options_.config.abandon_after_seconds);
  for (auto& [match, heard_ms] : last_heard_) {
    if (std::max(heard_ms, *listening_since_ms_) > since_ms) continue;
    heard_ms = now_ms;  // So that it is not proposed again while this is on its way.
    v1::Record& record = *silent.add_records();
    record.set_match(match);
    record.set_received_ms(now_ms);
    record.mutable_abandon()->set_silent_since_ms(since_ms);
  }
  return silent;
}

}  // namespace reel
