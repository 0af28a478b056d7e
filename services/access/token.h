// Tokens: a Grant as a signed JWT. No message from here ever quotes one.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "services/access/grant.h"
#include "services/access/key.h"
#include "services/access/token_limits.h"

namespace reel {

absl::Status Validate(const Grant& grant);

// Each token has a random "jti", so that two with the same grant do not share their limits.
absl::StatusOr<std::string> Mint(const Grant& grant, const Key& key,
                                 const RequiredClaims& required = {});

struct Token {
  // Finds the two dots, and parses nothing else. The result must not outlive the text.
  static absl::StatusOr<Token> Split(std::string_view text);

  // The "kid" in its header, or else empty. It says which key to try, and proves nothing.
  std::string KeyId() const;
  // Requires: `signer` is known to have signed it. It does not check the expiry.
  absl::StatusOr<Grant> ReadGrant(const Key& signer, const RequiredClaims& required,
                                  int64_t wall_ms) const;

  std::string_view signed_part;
  std::string_view signature;
};

}  // namespace reel
