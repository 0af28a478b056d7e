// The one writer of a store. It applies commits, wakes those who watch, and finds the matches whose
// writers have fallen silent.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "services/access/delay_clock.h"
#include "services/ingest/group_committer.h"
#include "services/ingest/store_keeper.h"
#include "services/runtime/notifier.h"

namespace reel {

// For one thread at a time, but for what CommitTarget says.
class StoreWriter final : public CommitTarget {
 public:
  // All of these must outlive it.
  StoreWriter(StoreKeeper& keeper, const NodeOptions& options, Metrics& metrics, Notifier& notifier,
              DelayClock& delay_clock)
      : keeper_(keeper),
        options_(options),
        metrics_(metrics),
        notifier_(notifier),
        delay_clock_(delay_clock) {}

  Pace pace() const override { return {Duration(10), 8 << 20}; }
  absl::Status health() const override { return keeper_.health(); }
  absl::Status failure() const override { return keeper_.failure(); }
  size_t room() const override;

  void Maintain() override;
  absl::StatusOr<std::vector<absl::Status>> Commit(internal::Commit& commit) override;

  // Looks after the store, and gives the records that would close silent matches. `audible` is
  // whether a writer's records would be getting here.
  internal::Commit Sweep(bool audible);

 private:
  void Note(const internal::Record& record, const Store::Outcome& outcome);

  StoreKeeper& keeper_;
  const NodeOptions& options_;
  Metrics& metrics_;
  Notifier& notifier_;
  DelayClock& delay_clock_;
  GaugeShare live_matches_{metrics_.live_matches};
  // Silence is measured on this clock, which runs only while a writer could have been heard.
  int64_t listened_ms_ = 0;
  bool listening_ = false;
  std::unordered_map<std::string, int64_t> last_heard_;  // Of live matches, on that clock.
  std::optional<int64_t> swept_ms_;
};

}  // namespace reel
