#include "services/access/authenticator.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "xxhash.h"

#include "core/base/status.h"
#include "services/access/policy.h"
#include "services/access/token.h"

namespace reel {
namespace {

constexpr absl::string_view kBearer = "Bearer ";
constexpr size_t kHs256SignatureLength = 43;
constexpr int64_t kBurstMs = 2000;

}  // namespace

absl::Status Principal::Check(int64_t wall_ms) const {
  if (wall_ms >= grant_.expires_ms) return Unauthenticated("the token has expired");
  if (signer_ && signer_->expired()) return Unauthenticated("the token's key has been withdrawn");
  return absl::OkStatus();
}

bool Authenticator::SetKeys(const std::vector<Key>& keys, const Key& players) {
  const std::lock_guard lock(mutex_);
  // A key that stays keeps its identity, by which open streams know that they may go on.
  std::vector<std::shared_ptr<const Key>> known;
  if (ring_ != nullptr) (known = ring_->keys).push_back(ring_->players);
  const auto share = [&](const Key& key) {
    const auto same = std::ranges::find_if(known, [&](const auto& one) { return *one == key; });
    return same != known.end() ? *same : known.emplace_back(std::make_shared<Key>(key));
  };
  Ring ring{.players = share(players)};
  for (const Key& key : keys) ring.keys.push_back(share(key));
  const bool changed =
      ring_ == nullptr || ring_->keys != ring.keys || ring_->players != ring.players;
  ring_ = std::make_shared<Ring>(std::move(ring));
  return changed;
}

std::shared_ptr<const Authenticator::Ring> Authenticator::ring() const {
  const std::lock_guard lock(mutex_);
  return ring_;
}

bool Authenticator::IsQuick(std::string_view authorization) {
  return authorization.size() - (authorization.rfind('.') + 1) <= kHs256SignatureLength;
}

absl::StatusOr<Principal> Authenticator::Admit(std::string_view authorization, int64_t now_ms,
                                               int64_t wall_ms) {
  const std::shared_ptr<const Ring> now = ring();
  if (now == nullptr) return Principal::Trusted({.scope = Scope::kAdmin});
  if (!absl::StartsWithIgnoreCase({authorization.data(), authorization.size()}, kBearer))
    return NeedsToken();
  REEL_ASSIGN_OR_RETURN(const Token token, Token::Split(authorization.substr(kBearer.size())));

  // Nothing in a token is believed until it is known who signed it, its algorithm least of all.
  const bool has_ids =
      std::ranges::any_of(now->keys, [](const auto& key) { return !key->id().empty(); });
  const std::string key_id = has_ids ? token.KeyId() : "";
  const auto signed_it = [&](const auto& key) {
    const bool is_another = !key_id.empty() && !key->id().empty() && key->id() != key_id;
    return !is_another && key->Signed(token.signed_part, token.signature);
  };
  const auto found = std::ranges::find_if(now->keys, signed_it);
  const bool trusted = found != now->keys.end();
  const std::shared_ptr<const Key>& signer = trusted ? *found : now->players;
  if (!trusted && !signed_it(signer))
    return Unauthenticated(
        "the token is not signed, with HS256, ES256 or RS256, by any of this service's keys");

  Principal principal;
  principal.signer_ = signer;
  REEL_ASSIGN_OR_RETURN(principal.grant_, token.Read(*signer, claims_, wall_ms));
  if (!trusted &&
      (principal.grant_.scope != Scope::kKillCam || !principal.grant_.other_scopes.empty()))
    return Unauthenticated("the key for players' tokens signs no other kind");
  REEL_RETURN_IF_ERROR(principal.Check(wall_ms));
  // Anyone can turn one ECDSA signature into a second, so a token is known by what was signed.
  REEL_ASSIGN_OR_RETURN(principal.meter_, Charge(token.signed_part, principal.grant_, now_ms));
  return principal;
}

absl::StatusOr<std::shared_ptr<Authenticator::Meter>> Authenticator::Charge(std::string_view token,
                                                                            const Grant& grant,
                                                                            int64_t now_ms) {
  const int factor =
      grant.Has(Scope::kRecord) || grant.Has(Scope::kAdmin) ? TokenLimits::kStudioFactor : 1;
  const double rate = limits_.requests_a_second * factor;
  const std::lock_guard lock(mutex_);
  if (meters_.size() >= sweep_at_) {
    std::erase_if(meters_, [&](const auto& entry) {
      return entry.second.use_count() == 1 && now_ms - entry.second->as_of_ms > kBurstMs;
    });
    sweep_at_ = 2 * meters_.size() + 1;
  }
  std::shared_ptr<Meter>& meter = meters_[XXH3_64bits(token.data(), token.size())];
  if (meter == nullptr) meter = std::make_shared<Meter>();
  const int64_t passed_ms = std::max<int64_t>(0, now_ms - std::exchange(meter->as_of_ms, now_ms));
  meter->spent = std::max(0.0, meter->spent - rate * static_cast<double>(passed_ms) / 1000);
  if (meter.use_count() > limits_.streams * factor)
    return ResourceExhausted("a token may have {} calls open at once", limits_.streams * factor);
  if (meter->spent + 1 > rate * kBurstMs / 1000)
    return ResourceExhausted("a token may make {:g} requests a second", rate);
  ++meter->spent;
  return meter;
}

absl::StatusOr<std::string> Authenticator::MintForPlayer(const Grant& grant) const {
  const std::shared_ptr<const Ring> now = ring();
  return now == nullptr ? "" : Mint(grant, *now->players, claims_);
}

}  // namespace reel
