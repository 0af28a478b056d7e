// The web viewer's files.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "services/node/feed.h"

namespace reel {

struct Asset {
  std::string_view type;
  SharedMessage bytes;
  SharedMessage gzipped;
  std::string tag;  // For ETag.
};

using Assets = std::map<std::string, Asset, std::less<>>;

// Those in the directory, or if that is empty, those that were built in.
absl::StatusOr<Assets> LoadAssets(const std::string& directory);

}  // namespace reel
