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
  if (grant.anonymous && (is_complete || match.least_delay_seconds() > 0))
    return match.least_delay_seconds();
  return std::max(grant.delay_seconds, match.least_delay_seconds());
}

// Of a token's scopes, the one that is for this.
Scope ScopeFor(const Grant& grant, const AccessRequest& ask) {
  if (grant.scope == Scope::kAdmin) return grant.scope;
  if (ask.permission == Permission::kRecord && grant.Has(Scope::kRecord)) return Scope::kRecord;
  const bool is_own_death = ask.permission == Permission::kKillCam && ask.victim == grant.player;
  return is_own_death && grant.Has(Scope::kKillCam) ? Scope::kKillCam : grant.scope;
}

}  // namespace

absl::StatusOr<Visibility> Authorise(const Grant& grant, const AccessRequest& ask,
                                     const internal::StoredMatch* match) {
  if (!grant.match.empty() &&
      (ask.permission == Permission::kBackUp || (!ask.match.empty() && ask.match != grant.match)))
    return PermissionDenied("the token is for match {} only", Quoted(grant.match));
  if ((ask.permission == Permission::kAdminister || ask.permission == Permission::kBackUp) &&
      grant.scope != Scope::kAdmin)
    return PermissionDenied("that takes an admin token");
  const internal::StoredMatch& rules =
      match != nullptr ? *match : internal::StoredMatch::default_instance();
  if (grant.anonymous && !rules.ledger().summary().is_public()) return NeedsToken();

  switch (ScopeFor(grant, ask)) {
    case Scope::kAdmin:
      return Visibility{.everything = true};

    case Scope::kRecord:
      if (ask.permission != Permission::kRecord)
        return PermissionDenied("a record token cannot read");
      return Visibility();

    case Scope::kSpectate:
      if (ask.permission == Permission::kRecord)
        return PermissionDenied("a spectate token cannot record");
      return Visibility{.player = grant.player,
                        .delay_seconds = std::llround(std::ceil(DelayOf(grant, rules))),
                        .while_public = grant.anonymous};

    case Scope::kKillCam:
      if (ask.permission != Permission::kClips &&
          (ask.permission != Permission::kKillCam || ask.victim != grant.player))
        return PermissionDenied(
            "a killcam token allows only the deaths of {}, and the clips shared with them",
            Quoted(grant.player));
      if (ask.permission == Permission::kKillCam && rules.clips_only())
        return PermissionDenied(
            "in this match, players get only the clips that are shared with them");
      return Visibility{.player = grant.player, .clips_alone = true};
  }
  return PermissionDenied("the token has no scope");
}

}  // namespace reel
