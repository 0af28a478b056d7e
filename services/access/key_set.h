// Public keys as an identity service publishes them: a JWKS file (RFC 7517).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace reel {

struct KeyText {
  std::string id;
  std::string bytes;  // For Key::Parse.
};

bool IsJsonObject(std::string_view bytes);

// Gives, in PEM, the keys that are for RS256 or ES256, and fails if there are none. A set often has
// others too, such as those for encryption.
absl::StatusOr<std::vector<KeyText>> ReadKeySet(std::string_view bytes);

}  // namespace reel
