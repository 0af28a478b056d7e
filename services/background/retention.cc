#include "services/background/retention.h"

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/query/highlights.h"

namespace reel {

int64_t Retention::AgeSeconds(const Store::Candidate& match) const {
  return options_.wall_ms() / 1000 - match.since_second;
}

bool Retention::IsDue(const Store& store, const Store::Candidate& oldest) const {
  constexpr double kSecondsPerDay = 86'400;
  const RetentionConfig& retention = options_.config.retention;
  const bool is_too_old = retention.days > 0 && static_cast<double>(AgeSeconds(oldest)) >=
                                                    kSecondsPerDay * retention.days;
  if (is_too_old) return true;
  const double max_bytes = 1e9 * retention.gb / options_.config.cluster.shards();
  return retention.gb > 0 && static_cast<double>(store.expirable_bytes()) > max_bytes;
}

std::optional<Store::Candidate> Retention::NextDue(const Store& store) const {
  std::optional<Store::Candidate> oldest =
      store.Oldest(Store::Queue::kLinks).value_or(std::nullopt);
  if (oldest && AgeSeconds(*oldest) >= 0) return oldest;
  oldest = store.Oldest(Store::Queue::kClosed).value_or(std::nullopt);
  return oldest && IsDue(store, *oldest) ? oldest : std::nullopt;
}

bool Retention::ExpireOldest() {
  if (expiring_) return true;
  const std::shared_ptr<Store> store = writer_.store();
  const std::optional<Store::Candidate> oldest = NextDue(*store);
  if (!oldest || !writer_.failure().ok()) return false;
  // The bucket may know of pins that a restored store does not.
  if (!options_.config.archive.bucket.url.empty() && store->restored_from_ms()) return false;

  Submission submission;
  internal::Record& record = *submission.request.add_records();
  record.set_match(oldest->match);
  internal::Record::Expire& expire = *record.mutable_expire();
  const Config& config = options_.config;
  const auto view = store->View(oldest->match);
  if (view.ok()) expire.set_serial((*view)->entry().serial());
  const bool is_link = view.ok() && IsLink((*view)->entry());
  if (view.ok() && !is_link && config.retention.pin_highlights > 0) {
    const auto found =
        FindHighlights(**view, {.top = config.retention.pin_highlights, .weights = config.weights});
    if (absl::IsUnavailable(found.status())) return false;
    if (found.ok() && found->has_value()) {
      for (const Highlight& play : **found) *expire.add_highlights() = ToWire(play.ticks);
    }
  }
  submission.on_settled = [this, is_link, match = oldest->match,
                           age = AgeSeconds(*oldest)](const auto& verdicts) {
    if (verdicts.ok() && verdicts->front().ok() && !is_link) {
      metrics_.expired.Increment();
      options_.log({LogEntry::kInfo,
                    "a match has expired",
                    {{"match", match}, {"age_seconds", std::to_string(age)}}});
    }
    expiring_ = false;
  };
  expiring_ = true;
  committer_.Submit(std::move(submission));
  // A match that fails to expire must not be tried again without a pause.
  const bool is_repeat = last_expired_ == oldest->match;
  last_expired_ = oldest->match;
  return !is_repeat;
}

void Retention::Reclaim() {
  const auto start = std::chrono::steady_clock::now();
  if (start < next_reclaim_ || !writer_.failure().ok()) return;
  // A failure stops all writes, so the store's writer will meet it and say so.
  writer_.store()->Reclaim().IgnoreError();
  next_reclaim_ = start + 10 * (std::chrono::steady_clock::now() - start);
}

}  // namespace reel
