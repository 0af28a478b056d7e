// Who a caller is: tokens are checked against the keys of the moment, and each is held to its
// limits.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "services/access/grant.h"
#include "services/access/key.h"
#include "services/access/token_limits.h"

namespace reel {

// One call's admission, which counts against its token's streams for as long as any copy lives.
class Principal {
 public:
  // For a caller who needs no token here: the service has no keys, the store is in the caller's own
  // process, or another node has checked the token.
  static Principal Trusted(Grant grant) {
    Principal principal;
    principal.grant_ = std::move(grant);
    return principal;
  }
  static Principal Anonymous(double delay_seconds) {
    return Trusted({.scope = Scope::kSpectate, .delay_seconds = delay_seconds, .anonymous = true});
  }

  const Grant& grant() const { return grant_; }
  // Fails once the token has expired, or its key has been withdrawn.
  absl::Status Check(int64_t wall_ms) const;

 private:
  friend class Authenticator;
  Principal() = default;

  Grant grant_;
  std::optional<std::weak_ptr<const Key>> signer_;
  std::shared_ptr<void> meter_;
};

// Safe to use from any thread.
class Authenticator {
 public:
  Authenticator(TokenLimits limits, RequiredClaims claims)
      : limits_(limits), claims_(std::move(claims)) {}

  // Until this is called, everyone is an admin. `players` signs the tokens that game servers ask
  // for, and unless it is also among the keys, is believed for those alone. Gives whether anything
  // has changed.
  bool SetKeys(const std::vector<Key>& keys, const Key& players);
  bool has_keys() const { return ring() != nullptr; }

  // `authorization` is the header's value: "Bearer TOKEN", or empty.
  absl::StatusOr<Principal> Admit(std::string_view authorization, int64_t now_ms, int64_t wall_ms);
  // Whether that takes microseconds. Checking a public key's signature takes about a millisecond.
  static bool IsQuick(std::string_view authorization);

  // Empty if there are no keys.
  absl::StatusOr<std::string> MintForPlayer(const Grant& grant) const;

 private:
  struct Ring {
    std::vector<std::shared_ptr<const Key>> keys;
    std::shared_ptr<const Key> players;
  };

  // Each pass holds a reference, so their number is that of the open streams.
  struct Meter {
    double spent = 0;  // Requests, which drain away at the allowed rate.
    int64_t as_of_ms = 0;
  };

  std::shared_ptr<const Ring> ring() const;
  absl::StatusOr<std::shared_ptr<Meter>> Charge(std::string_view token, const Grant& grant,
                                                int64_t now_ms);

  const TokenLimits limits_;
  const RequiredClaims claims_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Ring> ring_;
  std::unordered_map<uint64_t, std::shared_ptr<Meter>> meters_;
  size_t sweep_at_ = 0;
};

}  // namespace reel
