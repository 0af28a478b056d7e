// Keeps a store open and says whether it can be written. One that has failed is still read from
// until the disk has room, and is then opened again.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "services/runtime/metrics.h"
#include "services/runtime/node_options.h"
#include "storage/match/store.h"

namespace reel {

// One thread at a time may call Open, Inspect and Fail. The rest may be called from any.
class StoreKeeper {
 public:
  // The options and the metrics must outlive it.
  StoreKeeper(std::filesystem::path directory, const NodeOptions& options, Metrics& metrics,
              std::shared_ptr<Archive> archive);

  absl::Status Open();
  // Looks at the disk, and mends what it can.
  void Inspect();
  void Fail(const absl::Status& failure);

  const std::filesystem::path& directory() const { return directory_; }
  std::shared_ptr<Store> store() const;
  // Not OK while recorders must wait. Deleting needs only that the store has not failed.
  absl::Status health() const;
  absl::Status failure() const;

 private:
  absl::Status Reopen(const absl::Status& failure);
  void Report(const absl::Status& room, const absl::Status& failure);

  const std::filesystem::path directory_;
  const NodeOptions& options_;
  Metrics& metrics_;
  const StoreSettings settings_;
  int64_t opened_ms_ = 0;
  bool needs_recovery_ = false;  // It has damage that opening it again would only meet again.
  GaugeShare stored_bytes_{metrics_.stored_bytes};

  mutable std::mutex mutex_;
  std::shared_ptr<Store> store_;
  absl::Status room_;
  absl::Status failure_;
  absl::Status refusal_;  // For a shard that has been opened outside its cluster.
};

}  // namespace reel
