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

  // Submits the oldest match, if it is due and the last has been settled. Gives whether more may
  // be.
  bool Expire();
  // It spends at most a tenth of the time on this.
  void Reclaim();

 private:
  bool IsDue(const Store& store, const Store::Candidate& oldest) const;

  const StoreWriter& writer_;
  GroupCommitter& committer_;
  const NodeOptions& options_;
  Metrics& metrics_;
  std::atomic<bool> expiring_ = false;
  std::string last_expired_;
  std::chrono::steady_clock::time_point next_reclaim_;
};

}  // namespace reel
