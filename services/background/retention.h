// Retention, and giving back the space of what has been deleted.
#pragma once

#include <atomic>
#include <chrono>

#include "services/ingest/group_committer.h"
#include "services/ingest/store_writer.h"

namespace reel {

// For one thread at a time.
class Retention {
 public:
  // All of these must outlive it, and it must outlive the committer's last step.
  Retention(const StoreWriter& writer, GroupCommitter& committer, const NodeOptions& options,
            Metrics& metrics)
      : writer_(writer), committer_(committer), options_(options), metrics_(metrics) {}

  // Submits a record that expires the oldest link or match, if that is due and the last such record
  // has been settled. Gives whether it is worth calling again soon.
  bool ExpireOldest();
  // Frees the disk space of deleted matches. It spends at most a tenth of the time on that.
  void Reclaim();

 private:
  int64_t AgeSeconds(const Store::Candidate& match) const;
  bool IsDue(const Store& store, const Store::Candidate& oldest) const;
  std::optional<Store::Candidate> NextDue(const Store& store) const;

  const StoreWriter& writer_;
  GroupCommitter& committer_;
  const NodeOptions& options_;
  Metrics& metrics_;
  std::atomic<bool> expiring_ = false;
  std::string last_expired_;
  std::chrono::steady_clock::time_point next_reclaim_;
};

}  // namespace reel
