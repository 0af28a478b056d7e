// The configuration file, in TOML. docs/commands.md has its keys.
#pragma once

#include <filesystem>

#include "absl/status/statusor.h"

#include "reel/source.h"
#include "services/access/token_limits.h"

namespace reel {

struct Config {
  Weights weights;
  // The most that a killcam token is shown, whatever it asks for.
  double killcam_seconds_before = KillCamRequest().seconds_before;
  double killcam_seconds_after = KillCamRequest().seconds_after;
  TokenLimits tokens;
};

// A key that is not known is an error, since it is likelier a slip than a comment.
absl::StatusOr<Config> LoadConfig(const std::filesystem::path& path);

}  // namespace reel
