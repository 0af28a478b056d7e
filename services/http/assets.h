// Files that are sent whole and often, such as the web viewer's.
#pragma once

#include <filesystem>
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

// The name gives its type.
Asset AssetOf(const std::filesystem::path& name, std::string_view bytes);

using Assets = std::map<std::string, Asset, std::less<>>;

// Loads the files in the directory, or the built-in ones if no directory is named.
absl::StatusOr<Assets> LoadAssets(const std::string& directory);

}  // namespace reel
