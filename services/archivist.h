// Makes the bucket show what a store has, a match at a time. It keeps nothing in memory: what is
// still to do is in the store, and every step can be taken twice, or by two holders at once.
#pragma once

#include <chrono>
#include <string>

#include "services/committer.h"
#include "services/store_keeper.h"
#include "storage/archive/archive.h"

namespace reel {

// For one thread, which must not be the committer's.
class Archivist {
 public:
  // All of these must outlive it. A shard's holders are ranked from 0, and each leaves a match to
  // those before it for a while.
  Archivist(Archive& archive, const StoreKeeper& keeper, Committer& committer,
            const NodeOptions& options, Metrics& metrics, size_t rank)
      : archive_(archive),
        keeper_(keeper),
        committer_(committer),
        options_(options),
        metrics_(metrics),
        rank_(static_cast<int64_t>(rank)) {}

  // Attends to the matches at the head of its queues, if they are due. Gives the pause to take.
  Duration Step();

  // If the store has been restored, brings its matches up to what the bucket has of them. Until
  // that has been done, nothing may be archived or expire. It needs the committer to be running.
  absl::Status CatchUp();

 private:
  Duration BackOff(const absl::Status& failure);
  absl::Status Attend(const Store& store, const std::string& match);
  absl::Status Upload(const Store& store, const std::string& match, const v1::StoredMatch& entry);
  absl::Status PutCard(const Store& store, const std::string& match, const v1::StoredMatch& entry,
                       const v1::Record::Archive* record);
  absl::Status ClearAway(const std::string& match, const v1::StoredMatch& entry);
  absl::Status Submit(const std::string& match, v1::Record record);

  Archive& archive_;
  const StoreKeeper& keeper_;
  Committer& committer_;
  const NodeOptions& options_;
  Metrics& metrics_;
  const int64_t rank_;
  GaugeShare lag_{metrics_.archive_lag};
  int failures_ = 0;  // In a row.
};

}  // namespace reel
