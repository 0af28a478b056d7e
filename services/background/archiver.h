// Brings the bucket up to date with a store, one match at a time. The work that remains is recorded
// in the store, and every step can safely be taken twice, or by two holders at once.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "services/background/level_archiver.h"
#include "services/ingest/group_committer.h"
#include "services/ingest/store_writer.h"
#include "storage/archive/archive.h"

namespace reel {

// For one thread, which must not be the committer's.
class Archiver {
 public:
  // All of these must outlive it. A shard's holders are ranked from 0, and each leaves a match to
  // those before it for a while.
  Archiver(Archive& archive, const StoreWriter& writer, GroupCommitter& committer,
           const NodeOptions& options, Metrics& metrics, uint32_t shard, size_t rank,
           bool is_only_holder)
      : archive_(archive),
        writer_(writer),
        committer_(committer),
        options_(options),
        metrics_(metrics),
        shard_(shard),
        rank_(static_cast<int64_t>(rank)),
        is_only_holder_(is_only_holder) {}

  // Archives the match at the head of each queue, if it is due. Gives the pause before the next
  // step.
  Duration Step();

  // If the store has been restored, brings its matches up to what the bucket has of them. Until
  // that has been done, nothing may be archived or expire. It needs the committer to be running.
  absl::Status CatchUp();

 private:
  using Clock = std::chrono::steady_clock;

  // How long a holder leaves work to each of the holders that rank before it.
  static constexpr int64_t kSecondsPerRank = 30;

  // A match that has failed is skipped until its retry is due, so that it holds up no other.
  struct Retry {
    Clock::time_point due;
    int failures = 0;
  };

  // The first match in the queue that is neither waiting for a retry nor left to another holder.
  std::optional<std::string> NextDueIn(const Store& store, Store::Queue queue) const;
  int64_t SecondsOverdue(Store::Queue queue, const Store::Candidate& candidate) const;
  void ScheduleRetry(const std::string& match, const absl::Status& failure);
  Duration BackOff(const absl::Status& failure);
  // Makes the bucket agree with the store on one match. It fails as Aborted if the error concerns
  // this match alone, and not the whole bucket.
  absl::Status SyncMatch(const Store& store, const std::string& match);
  absl::Status Upload(const Store& store, const std::string& match,
                      const internal::StoredMatch& entry);
  absl::Status PutCard(const Store& store, const std::string& match,
                       const internal::StoredMatch& entry, const internal::Record::Archive* record);
  absl::Status DeleteObsoleteObjects(const std::string& match, const internal::StoredMatch& entry);
  // Waits for the record's verdict.
  absl::Status CommitRecord(const std::string& match, internal::Record record);

  Archive& archive_;
  const StoreWriter& writer_;
  GroupCommitter& committer_;
  const NodeOptions& options_;
  Metrics& metrics_;
  const uint32_t shard_;
  const int64_t rank_;
  const bool is_only_holder_;
  LevelArchiver levels_{archive_.bucket(), committer_, options_, metrics_,
                        std::chrono::seconds(rank_* kSecondsPerRank)};
  GaugeShare lag_{metrics_.archive_lag};
  int failures_ = 0;  // How many times in a row the bucket has failed.
  std::map<std::string, Retry, std::less<>> retries_;
};

}  // namespace reel
