#include "services/ingest/store_writer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/status.h"

namespace reel {
namespace {

constexpr int64_t kSweepMs = 200;
// Of a longer time between sweeps, the rest was a stall, in which no writer could have been heard.
constexpr int64_t kLongestSweepMs = 1000;
// For those who are part way through a kill cam as its match ends.
constexpr int64_t kKeepKillCamsMs = 60'000;
// Longer than any window, so that each is sealed whole. It is also about what a restart must
// replay.
constexpr int64_t kSealAfterMs = 15'000;

}  // namespace

size_t StoreWriter::room() const {
  const size_t most = options_.config.store_budget().live_matches();
  return most - std::min(most, last_heard_.size());
}

void StoreWriter::Maintain() {
  internal::Commit silent = Sweep(/*audible=*/true);
  if (!silent.records().empty()) Commit(silent).IgnoreError();
}

absl::StatusOr<std::vector<absl::Status>> StoreWriter::Commit(internal::Commit& commit) {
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

void StoreWriter::Note(const internal::Record& record, const Store::Outcome& outcome) {
  const std::string& match = record.match();
  const bool ended = !outcome.live && last_heard_.erase(match) > 0;
  if (!outcome.verdict.ok()) {
    if (record.claim().has_full_at() && !outcome.live) metrics_.overloads.Increment();
    if (record.has_claim())
      options_.log(
          {LogEntry::kWarning, "a claim was refused", {{"cause", Message(outcome.verdict)}}});
    return;
  }
  if (outcome.live && IsFromWriter(record) && !record.late()) last_heard_[match] = listened_ms_;
  if (listening_ && IsFromWriter(record) && options_.config.cluster.enabled())
    delay_clock_.NoteArrival(record.received_ms());
  if (!record.has_heartbeat()) notifier_.Wake(match, outcome.live ? outcome.last_tick : kMaxTick);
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

internal::Commit StoreWriter::Sweep(bool audible) {
  internal::Commit silent;
  const int64_t now_ms = options_.now_ms();
  if (swept_ms_ && now_ms - *swept_ms_ < kSweepMs) return silent;
  const int64_t passed_ms = now_ms - swept_ms_.value_or(now_ms);
  swept_ms_ = now_ms;
  const bool had_failed = !keeper_.failure().ok();
  keeper_.Inspect();
  const std::shared_ptr<Store> store = keeper_.store();
  keeper_.Fail(store->database().failure());
  if (keeper_.failure().ok()) keeper_.Fail(store->Tidy(now_ms - kSealAfterMs));
  if (keeper_.failure().ok()) keeper_.Fail(store->DropKillCams(now_ms - kKeepKillCamsMs));

  // Writers that could not be heard get their full time again.
  if (had_failed || !audible || !keeper_.health().ok()) {
    listening_ = false;
    return silent;
  }
  listened_ms_ += std::min(passed_ms, kLongestSweepMs);
  if (!std::exchange(listening_, true)) {
    last_heard_.clear();
    for (std::string& match : store->LiveMatches().value_or(std::vector<std::string>()))
      last_heard_[std::move(match)] = listened_ms_;
    live_matches_.Set(last_heard_.size());
  }

  const int64_t longest_silence_ms = std::llround(1000 * options_.config.abandon_after_seconds);
  for (auto& [match, heard_ms] : last_heard_) {
    if (listened_ms_ - heard_ms < longest_silence_ms) continue;
    heard_ms = listened_ms_;  // So that it is not proposed again while this is on its way.
    const absl::StatusOr<std::unique_ptr<StoredView>> view = store->View(match);
    if (!view.ok()) continue;
    internal::Record& record = *silent.add_records();
    record.set_match(match);
    Stamp(record, now_ms, options_.wall_ms());
    // The writer's last stamp, which may be from a clock that was ahead of this one.
    record.mutable_abandon()->set_silent_since_ms((*view)->entry().heard_ms());
  }
  return silent;
}

}  // namespace reel
