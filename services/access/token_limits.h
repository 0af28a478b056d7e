// What the configuration asks of tokens.
#pragma once

#include <cstdint>
#include <string>

namespace reel {

// The limits on each token of a player or a spectator. A studio's own tokens, which record,
// review or administer, get kStudioFactor times as much.
struct TokenLimits {
  static constexpr int kStudioFactor = 100;

  int64_t streams = 32;            // Calls that are open at once.
  double requests_a_second = 100;  // With two seconds' worth allowed at a burst.
};

// For a key that signs other services' tokens too. Each is required of every token, unless it is
// empty.
struct RequiredClaims {
  std::string issuer;    // As "iss".
  std::string audience;  // Among those in "aud".
};

}  // namespace reel
