// The configuration file, in TOML. docs/commands.md has its keys.
#pragma once

#include <filesystem>

#include "absl/status/statusor.h"

#include "reel/highlights.h"

namespace reel {

struct Config {
  Weights weights;
};

// A key that is not known is an error, since it is likelier a slip than a comment.
absl::StatusOr<Config> LoadConfig(const std::filesystem::path& path);

}  // namespace reel
