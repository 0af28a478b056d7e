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
  std::string etag;
};

using Assets = std::map<std::string, Asset, std::less<>>;

// Loads the files in the directory, or the built-in ones if no directory is named.
absl::StatusOr<Assets> LoadAssets(const std::string& directory);

}  // namespace reel
