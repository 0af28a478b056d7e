#include "services/access/token.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/checks.h"
#include "jwt/jwt.hpp"
#include "reel/limits.h"

namespace reel {
namespace {

using JwtJson = nlohmann::json;

constexpr double kLatestSecond = 1e11;  // Any later, and it is milliseconds by mistake.
// A backend whose clock is a little ahead makes tokens that start in this service's future.
constexpr double kClockSkewSeconds = 60;

// cpp-jwt writes tokens, and is not trusted to read them. Its base64 decoder indexes a table with
// any byte that it is given, it refuses the "typ" of an OAuth access token, and its checks of
// claims take neither a list of audiences nor another clock.
absl::StatusOr<JwtJson> ObjectIn(std::string_view part) {
  JwtJson json =
      JwtJson::parse(FromBase64Url(part).value_or(""), nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) return InvalidArgument("it does not hold JSON objects");
  return json;
}

// A claim that is there but empty is refused: it is more likely a backend's mistake than a wish to
// allow every match.
absl::StatusOr<std::string> TextClaim(const JwtJson& claims, const char* name) {
  if (!claims.contains(name)) return "";
  const JwtJson& claim = claims[name];
  if (claim.is_number_integer()) return claim.dump();
  if (claim.is_string() && !claim.get_ref<const std::string&>().empty()) {
    return claim.get<std::string>();
  }
  return InvalidArgument("its claim \"{}\" must be text that is not empty, or be left out", name);
}

absl::StatusOr<double> SecondsClaim(const JwtJson& claims, const char* name) {
  if (!claims.contains(name)) return 0;
  const JwtJson& claim = claims[name];
  if (claim.is_number() && claim >= 0 && claim <= kLatestSecond) return claim.get<double>();
  return InvalidArgument("its claim \"{}\" must be a number of seconds", name);
}

// Identity services write scopes with spaces between, or as a list, and some call the claim "scp".
// Those that are not Reel's, such as "openid", are for someone else.
std::set<Scope> ScopesIn(const JwtJson& claims) {
  const JwtJson claim = claims.value("scope", claims.value("scp", JwtJson()));
  std::set<Scope> scopes;
  for (const JwtJson& text : claim.is_array() ? claim : JwtJson::array({claim})) {
    if (!text.is_string()) continue;
    for (const absl::string_view name : absl::StrSplit(text.get<std::string>(), ' ')) {
      if (const std::optional<Scope> scope = ParseScope({name.data(), name.size()})) {
        scopes.insert(*scope);
      }
    }
  }
  return scopes;
}

// A key may sign for other services too, whose tokens must not open this one.
absl::Status CheckOrigin(const JwtJson& claims, const RequiredClaims& required) {
  if (!required.issuer.empty() && claims.value("iss", JwtJson()) != required.issuer) {
    return InvalidArgument("its \"iss\" must be {}", Quoted(required.issuer));
  }
  if (required.audience.empty() && !claims.contains("aud")) return absl::OkStatus();
  const std::string wanted = required.audience.empty() ? "reel" : required.audience;
  const JwtJson given = claims.value("aud", JwtJson());
  if (std::ranges::count(given.is_array() ? given : JwtJson::array({given}), JwtJson(wanted)) ==
      0) {
    return InvalidArgument("its \"aud\" must include {}", Quoted(wanted));
  }
  return absl::OkStatus();
}

absl::StatusOr<Grant> GrantIn(const Token& token, const Key& signer, const RequiredClaims& required,
                              int64_t wall_ms) {
  const size_t dot = token.signed_part.find('.');
  REEL_ASSIGN_OR_RETURN(JwtJson header, ObjectIn(token.signed_part.substr(0, dot)));
  REEL_ASSIGN_OR_RETURN(const JwtJson claims, ObjectIn(token.signed_part.substr(dot + 1)));
  if (header["alg"] != signer.algorithm()) {
    return InvalidArgument("its key is for {}, and it names another algorithm", signer.algorithm());
  }
  if (header.contains("crit")) return InvalidArgument("it needs an extension of JWT");
  REEL_RETURN_IF_ERROR(CheckOrigin(claims, required));
  if (!claims.contains("exp")) return InvalidArgument("it has no \"exp\"");

  Grant grant;
  std::set<Scope> scopes = ScopesIn(claims);
  if (scopes.empty()) return InvalidArgument("its \"scope\" must have {}", kScopeList);
  grant.scope = scopes.contains(Scope::kAdmin) ? Scope::kAdmin : *scopes.rbegin();
  scopes.erase(grant.scope);
  grant.other_scopes.assign(scopes.begin(), scopes.end());
  grant.subject = TextClaim(claims, "sub").value_or("");
  REEL_ASSIGN_OR_RETURN(grant.match, TextClaim(claims, "match"));
  REEL_ASSIGN_OR_RETURN(grant.player, TextClaim(claims, "player"));
  REEL_ASSIGN_OR_RETURN(grant.delay_seconds, SecondsClaim(claims, "delay"));
  REEL_ASSIGN_OR_RETURN(const double expires, SecondsClaim(claims, "exp"));
  REEL_ASSIGN_OR_RETURN(const double starts, SecondsClaim(claims, "nbf"));
  if (starts - kClockSkewSeconds > static_cast<double>(wall_ms) / 1000) {
    return InvalidArgument("its \"nbf\" has yet to come");
  }
  grant.expires_ms = std::llround(expires * 1000);
  REEL_RETURN_IF_ERROR(Validate(grant));
  return grant;
}

}  // namespace

absl::Status Validate(const Grant& grant) {
  REEL_RETURN_IF_ERROR(CheckLabel("the match's id", grant.match));
  REEL_RETURN_IF_ERROR(CheckLabel("the player", grant.player));
  if (grant.scope == Scope::kKillCam && (grant.match.empty() || grant.player.empty())) {
    return InvalidArgument("a killcam token must name a match and a player");
  }
  if (!(grant.delay_seconds >= 0 && grant.delay_seconds <= kMaxDelaySeconds)) {
    return InvalidArgument("a delay is from 0 to {} s", kMaxDelaySeconds);
  }
  if (grant.delay_seconds > 0 && grant.scope != Scope::kSpectate) {
    return InvalidArgument("only a spectate token can have a delay");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Mint(const Grant& grant, const Key& key,
                                 const RequiredClaims& required) {
  REEL_RETURN_IF_ERROR(Validate(grant));
  REEL_RETURN_IF_ERROR(CheckLabel("the subject", grant.subject));
  constexpr size_t kIdBytes = 9;
  const jwt::jwt_header header(jwt::str_to_alg({key.algorithm().data(), key.algorithm().size()}));
  const int64_t expires_second = grant.expires_ms / 1000 + (grant.expires_ms % 1000 > 0 ? 1 : 0);
  jwt::jwt_payload claims;
  claims.add_claim("scope", std::string(ScopeName(grant.scope)));
  claims.add_claim("exp", expires_second);
  claims.add_claim("jti", RandomText(kIdBytes));
  if (!required.issuer.empty()) claims.add_claim("iss", required.issuer);
  if (!required.audience.empty()) claims.add_claim("aud", required.audience);
  if (!grant.subject.empty()) claims.add_claim("sub", grant.subject);
  if (!grant.match.empty()) claims.add_claim("match", grant.match);
  if (!grant.player.empty()) claims.add_claim("player", grant.player);
  if (grant.delay_seconds > 0) claims.add_claim("delay", grant.delay_seconds);
  const std::string text = header.base64_encode() + "." + claims.base64_encode();
  REEL_ASSIGN_OR_RETURN(const std::string signature, key.Sign(text));
  return text + "." + signature;
}

absl::StatusOr<Token> Token::Split(std::string_view text) {
  if (text.size() > kMaxTokenBytes) {
    return Unauthenticated("a token may have {} bytes", kMaxTokenBytes);
  }
  if (std::ranges::count(text, '.') != 2) return Unauthenticated("the token is not a JWT");
  const size_t dot = text.rfind('.');
  return Token{text.substr(0, dot), text.substr(dot + 1)};
}

std::string Token::KeyId() const {
  const absl::StatusOr<JwtJson> header = ObjectIn(signed_part.substr(0, signed_part.find('.')));
  return header.ok() ? TextClaim(*header, "kid").value_or("") : "";
}

absl::StatusOr<Grant> Token::ReadGrant(const Key& signer, const RequiredClaims& required,
                                       int64_t wall_ms) const {
  absl::StatusOr<Grant> grant = GrantIn(*this, signer, required, wall_ms);
  if (grant.ok()) return grant;
  return Unauthenticated("the token is not valid: {}", Message(grant.status()));
}

}  // namespace reel
