#include "services/access/authenticator.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/match.h"
#include "xxhash.h"

#include "core/base/status.h"
#include "openssl/evp.h"
#include "openssl/sha.h"
#include "services/access/policy.h"

namespace reel {
namespace {

constexpr absl::string_view kBearer = "Bearer ";
constexpr size_t kHs256SignatureLength = 43;
constexpr int64_t kBurstMs = 2000;
constexpr size_t kMaxVerifiedTokens = 16'384;

std::array<unsigned char, SHA256_DIGEST_LENGTH> Sha256(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest;
  // Looking the algorithm up takes longer than hashing a token does.
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  // Going on would mean that every token had the same digest.
  if (EVP_Digest(text.data(), text.size(), digest.data(), nullptr, sha256, nullptr) != 1) {
    std::abort();
  }
  return digest;
}

}  // namespace

absl::Status Principal::Check(int64_t wall_ms) const {
  if (wall_ms >= grant_.expires_ms) return Unauthenticated("the token has expired");
  if (signer_ && signer_->expired()) return Unauthenticated("the token's key has been withdrawn");
  return absl::OkStatus();
}

bool Authenticator::SetKeys(const std::vector<Key>& keys, const Key& players_key) {
  const MutexLock lock(mutex_);
  // A key that stays must stay the same object, since open calls end when their key is destroyed.
  std::vector<std::shared_ptr<const Key>> known;
  if (key_ring_ != nullptr) {
    known = key_ring_->keys;
    known.push_back(key_ring_->players_key);
  }
  const auto intern = [&](const Key& key) {
    const auto same = std::ranges::find_if(known, [&](const auto& one) { return *one == key; });
    if (same != known.end()) return *same;
    known.push_back(std::make_shared<Key>(key));
    return known.back();
  };

  KeyRing ring{.players_key = intern(players_key)};
  for (const Key& key : keys) ring.keys.push_back(intern(key));
  const bool changed = key_ring_ == nullptr || key_ring_->keys != ring.keys ||
                       key_ring_->players_key != ring.players_key;
  key_ring_ = std::make_shared<KeyRing>(std::move(ring));
  verified_.clear();
  return changed;
}

std::shared_ptr<const Authenticator::KeyRing> Authenticator::key_ring() const {
  const MutexLock lock(mutex_);
  return key_ring_;
}

bool Authenticator::IsCheapToCheck(std::string_view authorization) const {
  const size_t signature_start = authorization.rfind('.') + 1;
  if (authorization.size() - signature_start <= kHs256SignatureLength) return true;
  return FindVerified(Sha256(authorization)).has_value();
}

std::optional<Principal> Authenticator::FindVerified(const Digest& digest) const {
  const MutexLock lock(mutex_);
  const auto found = verified_.find(digest);
  if (found == verified_.end()) return std::nullopt;
  return found->second;
}

void Authenticator::RememberVerified(const Digest& digest, const KeyRing& ring,
                                     const Principal& principal) {
  const MutexLock lock(mutex_);
  if (&ring != key_ring_.get()) return;  // The keys have changed since it was verified.
  // The order of digests is random, so this forgets a token at random.
  if (verified_.size() == kMaxVerifiedTokens) {
    const auto next = verified_.upper_bound(digest);
    verified_.erase(next != verified_.end() ? next : verified_.begin());
  }
  verified_.emplace(digest, principal);
}

absl::StatusOr<Principal> Authenticator::Authenticate(std::string_view authorization,
                                                      int64_t now_ms, int64_t wall_ms,
                                                      std::optional<Grant>* refused) {
  const std::shared_ptr<const KeyRing> ring = key_ring();
  if (ring == nullptr) return Principal::Trusted({.scope = Scope::kAdmin});
  if (!absl::StartsWithIgnoreCase({authorization.data(), authorization.size()}, kBearer)) {
    return NeedsToken();
  }
  REEL_ASSIGN_OR_RETURN(const Token token, Token::Split(authorization.substr(kBearer.size())));

  const Digest digest = Sha256(authorization);
  std::optional<Principal> principal = FindVerified(digest);
  if (!principal) {
    REEL_ASSIGN_OR_RETURN(principal, Verify(token, *ring, wall_ms));
    RememberVerified(digest, *ring, *principal);
  }
  const absl::Status current = principal->Check(wall_ms);
  // Anyone can turn one ECDSA signature into a second, so a token is known by what was signed.
  absl::StatusOr<std::shared_ptr<Usage>> usage =
      current.ok() ? CountRequest(token.signed_part, principal->grant_, now_ms) : current;
  if (!usage.ok() && refused != nullptr) *refused = principal->grant_;
  REEL_ASSIGN_OR_RETURN(principal->usage_, std::move(usage));
  return *std::move(principal);
}

absl::StatusOr<Principal> Authenticator::Verify(const Token& token, const KeyRing& ring,
                                                int64_t wall_ms) const {
  // Nothing in a token is believed until it is known who signed it, its algorithm least of all.
  const bool keys_have_ids =
      std::ranges::any_of(ring.keys, [](const auto& key) { return !key->id().empty(); });
  const std::string key_id = keys_have_ids ? token.KeyId() : "";
  const auto signed_it = [&](const auto& key) {
    const bool names_another_key = !key_id.empty() && !key->id().empty() && key->id() != key_id;
    return !names_another_key && key->Verify(token.signed_part, token.signature);
  };
  const auto found = std::ranges::find_if(ring.keys, signed_it);
  const bool is_fully_trusted = found != ring.keys.end();
  const std::shared_ptr<const Key>& signer = is_fully_trusted ? *found : ring.players_key;
  if (!is_fully_trusted && !signed_it(signer)) {
    return Unauthenticated(
        "the token is not signed, with HS256, ES256 or RS256, by any of this service's keys");
  }

  Principal principal;
  principal.signer_ = signer;
  REEL_ASSIGN_OR_RETURN(principal.grant_, token.ReadGrant(*signer, claims_, wall_ms));
  const Grant& grant = principal.grant_;
  const bool is_players_token = grant.scope == Scope::kKillCam && grant.other_scopes.empty();
  if (!is_fully_trusted && !is_players_token) {
    return Unauthenticated("the key for players' tokens signs no other kind");
  }
  return principal;
}

absl::StatusOr<std::shared_ptr<Authenticator::Usage>> Authenticator::CountRequest(
    std::string_view token, const Grant& grant, int64_t now_ms) {
  const bool is_studios = grant.Has(Scope::kRecord) || grant.reads_everything();
  const int factor = is_studios ? TokenLimits::kStudioFactor : 1;
  const double rate = limits_.requests_a_second * factor;
  const int64_t max_calls = limits_.streams * factor;

  const MutexLock lock(mutex_);
  if (usages_.size() >= sweep_at_size_) {
    std::erase_if(usages_, [&](const auto& entry) {
      return entry.second.use_count() == 1 && now_ms - entry.second->as_of_ms > kBurstMs;
    });
    sweep_at_size_ = 2 * usages_.size() + 1;
  }
  std::shared_ptr<Usage>& usage = usages_[XXH3_64bits(token.data(), token.size())];
  if (usage == nullptr) usage = std::make_shared<Usage>();

  const int64_t elapsed_ms = std::max<int64_t>(0, now_ms - usage->as_of_ms);
  usage->as_of_ms = now_ms;
  usage->requests = std::max(0.0, usage->requests - rate * static_cast<double>(elapsed_ms) / 1000);
  // The map's own reference stands for the call that is being counted.
  if (usage.use_count() > max_calls) {
    return ResourceExhausted("a token may have {} calls open at once", max_calls);
  }
  if (usage->requests + 1 > rate * kBurstMs / 1000) {
    return ResourceExhausted("a token may make {:g} requests a second", rate);
  }
  ++usage->requests;
  return usage;
}

absl::StatusOr<std::string> Authenticator::MintForPlayer(const Grant& grant) const {
  const std::shared_ptr<const KeyRing> ring = key_ring();
  if (ring == nullptr) return "";
  return Mint(grant, *ring->players_key, claims_);
}

}  // namespace reel
