#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace reel {

struct Credentials {
  // From the default profile of the file or, if that is empty, from AWS's environment variables.
  static absl::StatusOr<Credentials> Load(const std::string& file);

  std::string key_id;
  std::string secret;
  std::string session_token;
};

}  // namespace reel
