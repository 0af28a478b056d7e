// Brings the bucket's copies of levels up to date with a store, one level at a time.
#pragma once

#include <chrono>
#include <string>

#include "services/ingest/group_committer.h"
#include "storage/archive/bucket.h"
#include "storage/match/store.h"

namespace reel {

// For one thread, which must not be the committer's.
class LevelArchiver {
 public:
  // All of these must outlive it. A change is left to the shard's other holders for `wait`.
  LevelArchiver(Bucket& bucket, GroupCommitter& committer, const NodeOptions& options,
                Metrics& metrics, std::chrono::seconds wait)
      : bucket_(bucket), committer_(committer), options_(options), metrics_(metrics), wait_(wait) {}

  // Archives the next change, if one is due. Returns whether there may be more to do at once.
  bool Step(const Store& store);

 private:
  absl::Status Sync(const Store& store, const v1::LevelInfo& change);

  Bucket& bucket_;
  GroupCommitter& committer_;
  const NodeOptions& options_;
  Metrics& metrics_;
  const std::chrono::seconds wait_;
  std::string next_key_;  // It goes round the changes, so one that fails holds up no other.
  std::chrono::steady_clock::time_point retry_at_;
};

}  // namespace reel
