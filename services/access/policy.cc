#include "services/access/policy.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/base/text.h"

namespace reel {

namespace {

double DelayOf(const Grant& grant, const internal::StoredMatch& match) {
  // The public's delay is a default, for a match that is being played and has set none.
  const bool is_complete = match.ledger().summary().state() == v1::Summary::STATE_COMPLETE;
  if (grant.anonymous && (is_complete || match.least_delay_seconds() > 0)) {
    return match.least_delay_seconds();
  }
  return std::max(grant.delay_seconds, match.least_delay_seconds());
}

bool IsForOwnDeath(const Grant& grant, const AccessRequest& request) {
  return request.permission == Permission::kKillCam && request.victim == grant.player;
}

// Chooses the scope that applies to the request, since a token may have several.
Scope ScopeFor(const Grant& grant, const AccessRequest& request) {
  if (grant.scope == Scope::kAdmin) return grant.scope;
  if (request.permission == Permission::kRecord && grant.Has(Scope::kRecord)) return Scope::kRecord;
  if (IsForOwnDeath(grant, request) && grant.Has(Scope::kKillCam)) return Scope::kKillCam;
  return grant.scope;
}

}  // namespace

absl::StatusOr<Visibility> Authorise(const Grant& grant, const AccessRequest& request,
                                     const internal::StoredMatch* match) {
  const bool is_backup = request.permission == Permission::kBackUp;
  const bool names_another_match = !request.match.empty() && request.match != grant.match;
  if (!grant.match.empty() && (is_backup || names_another_match)) {
    return PermissionDenied("the token is for match {} only", Quoted(grant.match));
  }
  const bool needs_admin = is_backup || request.permission == Permission::kAdminister;
  if (needs_admin && grant.scope != Scope::kAdmin) {
    return PermissionDenied("that takes an admin token");
  }
  const internal::StoredMatch& rules =
      match != nullptr ? *match : internal::StoredMatch::default_instance();
  if (grant.anonymous && !rules.ledger().summary().is_public()) return NeedsToken();

  switch (ScopeFor(grant, request)) {
    case Scope::kAdmin:
      return Visibility{.everything = true};

    case Scope::kRecord:
      if (request.permission != Permission::kRecord) {
        return PermissionDenied("a record token cannot read");
      }
      return Visibility();

    case Scope::kSpectate:
      if (request.permission == Permission::kRecord) {
        return PermissionDenied("a spectate token cannot record");
      }
      return Visibility{.player = grant.player,
                        .delay_seconds = std::llround(std::ceil(DelayOf(grant, rules))),
                        .while_public = grant.anonymous};

    case Scope::kKillCam:
      if (request.permission != Permission::kClips && !IsForOwnDeath(grant, request)) {
        return PermissionDenied(
            "a killcam token allows only the deaths of {}, and the clips shared with them",
            Quoted(grant.player));
      }
      if (request.permission == Permission::kKillCam && rules.clips_only()) {
        return PermissionDenied(
            "in this match, players get only the clips that are shared with them");
      }
      return Visibility{.player = grant.player, .own_deaths_only = true};
  }
  return PermissionDenied("the token has no scope");
}

}  // namespace reel
