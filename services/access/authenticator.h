// Where tokens are checked. Each must be signed by one of the current keys, and is held to its
// limits on calls and requests. services/access/policy.h then decides what its bearer may do.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "core/port/mutex.h"
#include "services/access/grant.h"
#include "services/access/key.h"
#include "services/access/token.h"
#include "services/access/token_limits.h"

namespace reel {

// The authenticated caller of one call. While any copy lives, it counts as one of its token's open
// calls.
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
  std::optional<std::weak_ptr<const Key>> signer_;  // Absent if there is no token.
  std::shared_ptr<void> usage_;
};

// Safe to use from any thread.
class Authenticator {
 public:
  Authenticator(TokenLimits limits, RequiredClaims claims)
      : limits_(limits), claims_(std::move(claims)) {}

  // Until this is called, everyone is an admin. `players_key` signs the tokens that game servers
  // ask for. Unless it is also among `keys`, it is trusted for those tokens alone. Gives whether
  // any key has changed.
  bool SetKeys(const std::vector<Key>& keys, const Key& players_key);
  bool has_keys() const { return key_ring() != nullptr; }

  // `authorization` is the header's value: "Bearer TOKEN", or empty. If the token is genuine but is
  // refused, because it has expired or is over a limit, `refused` is set to its grant.
  absl::StatusOr<Principal> Authenticate(std::string_view authorization, int64_t now_ms,
                                         int64_t wall_ms, std::optional<Grant>* refused = nullptr);
  // Whether Authenticate takes only microseconds for it. Checking a public key's signature takes
  // about a millisecond, unless the token has been seen lately.
  bool IsCheapToCheck(std::string_view authorization) const;

  // Gives an empty token if there are no keys.
  absl::StatusOr<std::string> MintForPlayer(const Grant& grant) const;

 private:
  using Digest = std::array<unsigned char, 32>;  // SHA-256.

  struct KeyRing {
    std::vector<std::shared_ptr<const Key>> keys;
    std::shared_ptr<const Key> players_key;
  };

  // One token's use. Each Principal holds a reference to it, which is how open calls are counted.
  struct Usage {
    double requests = 0;  // A leaky bucket, which drains at the allowed rate.
    int64_t as_of_ms = 0;
  };

  std::shared_ptr<const KeyRing> key_ring() const;
  // Checks the token's signature and its claims. The principal has no usage yet.
  absl::StatusOr<Principal> Verify(const Token& token, const KeyRing& ring, int64_t wall_ms) const;
  std::optional<Principal> FindVerified(const Digest& digest) const;
  void RememberVerified(const Digest& digest, const KeyRing& ring, const Principal& principal);
  // Fails if the token is over one of its limits.
  absl::StatusOr<std::shared_ptr<Usage>> CountRequest(std::string_view token, const Grant& grant,
                                                      int64_t now_ms);

  const TokenLimits limits_;
  const RequiredClaims claims_;
  mutable Mutex mutex_;
  std::shared_ptr<const KeyRing> key_ring_ ABSL_GUARDED_BY(mutex_);
  // By the hash of the token. Idle entries are erased when the map reaches `sweep_at_size_`.
  std::unordered_map<uint64_t, std::shared_ptr<Usage>> usages_ ABSL_GUARDED_BY(mutex_);
  size_t sweep_at_size_ ABSL_GUARDED_BY(mutex_) = 0;
  // Over HTTP, a recorder sends its token ten times a second, so each is verified only once.
  std::map<Digest, Principal> verified_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace reel
