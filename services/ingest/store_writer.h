// The one writer of a store. It applies commits, wakes the readers who wait for them, and says
// whether more can be written. A store that has failed is still read from until the disk has room,
// and is then opened again.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/port/mutex.h"
#include "services/access/delay_clock.h"
#include "services/ingest/group_committer.h"
#include "services/ingest/silence_tracker.h"
#include "services/runtime/notifier.h"
#include "storage/match/store.h"

namespace reel {

// Any thread may call directory, store, health and failure. The rest is for one thread at a time,
// except that DeleteOldFiles may have a thread of its own.
class StoreWriter final : public CommitTarget {
 public:
  // The options, the metrics, the notifier and the clock must outlive it. The archive may be null.
  // `erasures` is the folder of storage/repair/erasure_folder.h.
  StoreWriter(std::filesystem::path directory, std::filesystem::path erasures,
              std::shared_ptr<Archive> archive, const NodeOptions& options, Metrics& metrics,
              Notifier& notifier, DelayClock& delay_clock);

  // Must succeed before anything else is called.
  absl::Status Open();

  const std::filesystem::path& directory() const { return directory_; }
  std::shared_ptr<Store> store() const;

  Batching batching() const override {
    return {.min_interval = Duration(options_.config.sync_interval_ms), .max_bytes = 8 << 20};
  }
  absl::Status health() const override;
  absl::Status failure() const override;
  size_t room() const override;
  void Maintain() override;
  absl::StatusOr<std::vector<absl::Status>> Commit(internal::Commit& commit) override;

  // As Store::DeleteOldFiles. A failure is logged, and the next call tries again.
  void DeleteOldFiles();
  // Does the store's periodic work, and gives the records that would abandon silent matches. In a
  // cluster those must go through the log, so it is called in place of Maintain.
  internal::Commit Sweep(bool can_hear_writers);

 private:
  // Lists the store's erasures in their folder, which may be new to this store.
  void ListErasures(const Store& store) const;
  void OnApplied(const internal::Record& record, const Store::Outcome& outcome);
  internal::Commit AbandonSilentMatches(int64_t now_ms);

  // Measures the disk's free space, and opens a failed store again if there is enough.
  void CheckDisk();
  absl::Status Reopen(const absl::Status& failure);
  void FailIfError(const absl::Status& status);
  void SetHealth(const absl::Status& disk_space, const absl::Status& failure);

  const std::filesystem::path directory_;
  const std::filesystem::path erasures_;
  const NodeOptions& options_;
  Metrics& metrics_;
  Notifier& notifier_;
  DelayClock& delay_clock_;
  const StoreSettings settings_;

  SilenceTracker silence_;
  std::optional<int64_t> swept_ms_;
  int64_t opened_ms_ = 0;
  bool needs_recovery_ = false;  // It has damage that opening it again would only meet again.
  absl::Status last_deletion_;   // Only DeleteOldFiles uses it.
  GaugeShare live_matches_{metrics_.live_matches};
  GaugeShare stored_bytes_{metrics_.stored_bytes};

  mutable Mutex mutex_;
  std::shared_ptr<Store> store_ ABSL_GUARDED_BY(mutex_);
  absl::Status disk_space_ ABSL_GUARDED_BY(mutex_);
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
  // Not OK for a shard that has been opened outside its cluster.
  absl::Status read_only_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace reel
