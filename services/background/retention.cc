#include "services/background/retention.h"

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/query/highlights.h"

namespace reel {

bool Retention::IsDue(const Store& store, const Store::Candidate& oldest) const {
  const RetentionConfig& retention = options_.config.retention;
  const int64_t age_seconds = options_.wall_ms() / 1000 - oldest.since_second;
  return (retention.days > 0 && static_cast<double>(age_seconds) >= 86'400 * retention.days) ||
         (retention.gb > 0 && static_cast<double>(store.expirable_bytes()) >
                                  1e9 * retention.gb / options_.config.cluster.shards());
}

bool Retention::Expire() {
  if (expiring_) return true;
  const std::shared_ptr<Store> store = writer_.store();
  const std::optional<Store::Candidate> oldest =
      store->Oldest(Store::Queue::kClosed).value_or(std::nullopt);
  if (!oldest || !IsDue(*store, *oldest) || !writer_.failure().ok()) return false;
  // The bucket may know of pins that a restored store does not.
  if (!options_.config.archive.bucket.url.empty() && store->restored_from_ms()) return false;

  Submission submission;
  internal::Record& record = *submission.request.add_records();
  record.set_match(oldest->match);
  internal::Record::Expire& expire = *record.mutable_expire();
  const Config& config = options_.config;
  const auto view = store->View(oldest->match);
  if (view.ok()) expire.set_serial((*view)->entry().serial());
  if (view.ok() && config.retention.pin_highlights > 0) {
    const auto found =
        FindHighlights(**view, {.top = config.retention.pin_highlights, .weights = config.weights});
    if (absl::IsUnavailable(found.status())) return false;
    for (const Highlight& play : found.value_or(std::nullopt).value_or(std::vector<Highlight>()))
      *expire.add_highlights() = ToWire(play.ticks);
  }
  submission.settled = [this, match = oldest->match,
                        age = options_.wall_ms() / 1000 -
                              oldest->since_second](const auto& verdicts) {
    if (verdicts.ok() && verdicts->front().ok()) {
      metrics_.expired.Increment();
      options_.log({LogEntry::kInfo,
                    "a match has expired",
                    {{"match", match}, {"age_seconds", std::to_string(age)}}});
    }
    expiring_ = false;
  };
  expiring_ = true;
  committer_.Submit(std::move(submission));
  // One that will not go must not be tried without pause.
  return std::exchange(last_expired_, oldest->match) != oldest->match;
}

void Retention::Reclaim() {
  const auto start = std::chrono::steady_clock::now();
  if (start < next_reclaim_ || !writer_.failure().ok()) return;
  // A failure stops all writes, so the store's writer will meet it and say so.
  writer_.store()->Reclaim().IgnoreError();
  next_reclaim_ = start + 10 * (std::chrono::steady_clock::now() - start);
}

}  // namespace reel
