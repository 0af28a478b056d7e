// Takes deleted matches out of a shard's log. An entry has the records of many matches, so all the
// entries up to now must go, once every holder has applied them.
//
// NATS frees only whole files, both of a stream and of the Raft log beneath it. So filler is first
// appended, enough to move both on to new files, and is then purged with the rest.
#pragma once

#include <chrono>
#include <map>
#include <string>

#include "services/cluster/cluster.h"

namespace reel {

// Only a shard's first holder acts. For one thread at a time.
class LogEraser {
 public:
  // The cluster must outlive it.
  LogEraser(Cluster& cluster, uint32_t shard)
      : cluster_(cluster), shard_(shard), stream_(cluster.LogOf(shard)) {}

  // Call it for each entry that is applied.
  void OnEntry(const internal::Proposal& entry, uint64_t sequence);
  // Does a little of the work. `last_deleted` is the last entry that has a deleted match's data.
  void Step(uint64_t last_deleted);

 private:
  using Clock = std::chrono::steady_clock;

  bool AllHoldersHave(uint64_t sequence) const;
  absl::Status Begin(uint64_t last_deleted);
  absl::Status AppendFiller();
  absl::Status Purge();

  Cluster& cluster_;
  const uint32_t shard_;
  const NatsConnection::Stream stream_;
  std::map<std::string, uint64_t> applied_;  // The last entry that each node says it has applied.
  uint64_t erased_through_ = 0;
  Clock::time_point next_step_;

  // The state of the erasure that is in progress.
  bool erasing_ = false;
  int fillers_sent_ = 0;
  int fillers_seen_ = 0;
  uint64_t last_filler_ = 0;
};

}  // namespace reel
