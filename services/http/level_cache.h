// The levels that were served last, ready to send. All who download one share its bytes, and it is
// not compressed again for each.
#pragma once

#include <list>
#include <string>
#include <utility>

#include "absl/status/statusor.h"

#include "core/port/mutex.h"
#include "reel/v1/level.pb.h"
#include "services/http/assets.h"

namespace reel {

// Safe to use from any thread.
class LevelCache {
 public:
  absl::StatusOr<Asset> FileOf(const v1::Level& level);

 private:
  Mutex mutex_;
  // Each under its SHA-256. The most recently used is first.
  std::list<std::pair<std::string, Asset>> files_ ABSL_GUARDED_BY(mutex_);
  size_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace reel
