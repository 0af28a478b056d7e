#pragma once

#include "rocksdb/status.h"

#include "core/base/status.h"

namespace reel {

// Corruption is DataLoss, and any other failure is Unavailable.
inline absl::Status FromRocksDb(const rocksdb::Status& status) {
  if (status.ok()) return absl::OkStatus();
  if (status.IsCorruption()) return DataLoss("{}", status.ToString());
  return Unavailable("the store failed: {}", status.ToString());
}

}  // namespace reel
