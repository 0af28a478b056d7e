#include "services/http/level_cache.h"

#include <algorithm>

#include "core/base/compress.h"
#include "core/base/status.h"
#include "reel/limits.h"

namespace reel {

absl::StatusOr<Asset> LevelCache::FileOf(const v1::Level& level) {
  const std::string& hash = level.info().sha256();
  const MutexLock lock(mutex_);
  const auto found = std::ranges::find(files_, hash, &decltype(files_)::value_type::first);
  if (found != files_.end()) {
    files_.splice(files_.begin(), files_, found);
    return found->second;
  }

  REEL_ASSIGN_OR_RETURN(const std::string glb, Decompress(level.packed_file(), kMaxLevelBytes));
  files_.emplace_front(hash, AssetOf("map.glb", glb));
  bytes_ += glb.size();
  while (bytes_ > kMaxLevelBytes) {
    bytes_ -= files_.back().second.bytes->size();
    files_.pop_back();
  }
  return files_.front().second;
}

}  // namespace reel
