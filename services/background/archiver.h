// Makes the bucket show what a store has, a match at a time. What is
// still to do is in the store, and every step can be taken twice, or by two holders at once.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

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
           const NodeOptions& options, Metrics& metrics, size_t rank, bool is_only_holder)
      : archive_(archive),
        writer_(writer),
        committer_(committer),
        options_(options),
        metrics_(metrics),
        rank_(static_cast<int64_t>(rank)),
        is_only_holder_(is_only_holder) {}

  // Attends to the matches at the head of its queues, if they are due. Gives the pause to take.
  Duration Step();

  // If the store has been restored, brings its matches up to what the bucket has of them. Until
  // that has been done, nothing may be archived or expire. It needs the committer to be running.
  absl::Status CatchUp();

 private:
  using Clock = std::chrono::steady_clock;

  // A match that has failed waits to one side, so that it holds up no other.
  struct Retry {
    Clock::time_point due;
    int failures = 0;
  };

  // The first in the queue that is neither waiting nor left to another holder.
  std::optional<std::string> NextIn(const Store& store, Store::Queue queue) const;
  int64_t SecondsOverdue(Store::Queue queue, const Store::Candidate& candidate) const;
  void PutOff(const std::string& match, const absl::Status& failure);
  Duration BackOff(const absl::Status& failure);
  // Fails as Aborted if the trouble is with this match alone, and not with the bucket.
  absl::Status Attend(const Store& store, const std::string& match);
  absl::Status Upload(const Store& store, const std::string& match,
                      const internal::StoredMatch& entry);
  absl::Status PutCard(const Store& store, const std::string& match,
                       const internal::StoredMatch& entry, const internal::Record::Archive* record);
  absl::Status ClearAway(const std::string& match, const internal::StoredMatch& entry);
  absl::Status Submit(const std::string& match, internal::Record record);

  Archive& archive_;
  const StoreWriter& writer_;
  GroupCommitter& committer_;
  const NodeOptions& options_;
  Metrics& metrics_;
  const int64_t rank_;
  const bool is_only_holder_;
  GaugeShare lag_{metrics_.archive_lag};
  int failures_ = 0;  // Of the bucket, in a row.
  std::map<std::string, Retry, std::less<>> retries_;
};

}  // namespace reel
