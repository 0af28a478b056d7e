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
  return request.permission == Permission::kKillCam && request.player == grant.player;
}

// Chooses the scope that applies to the request, since a token may have several.
Scope ScopeFor(const Grant& grant, const AccessRequest& request) {
  if (grant.scope == Scope::kAdmin) return grant.scope;
  if (request.permission == Permission::kRecord && grant.Has(Scope::kRecord)) return Scope::kRecord;
  if (grant.scope == Scope::kReview) return grant.scope;
  if (IsForOwnDeath(grant, request) && grant.Has(Scope::kKillCam)) return Scope::kKillCam;
  return grant.scope;
}

absl::Status CheckMatchOfToken(const Grant& grant, const AccessRequest& request,
                               const internal::StoredMatch& match) {
  if (grant.match.empty()) return absl::OkStatus();
  const bool is_for_whole_service = request.permission == Permission::kReviewAll ||
                                    request.permission == Permission::kAdministerAll;
  const bool is_own_match = request.match.empty() || request.match == grant.match ||
                            match.ledger().summary().link().match() == grant.match;
  if (is_own_match && !is_for_whole_service) return absl::OkStatus();
  return PermissionDenied("the token is for match {} only", Quoted(grant.match));
}

absl::StatusOr<Visibility> AuthorisePlayer(const Grant& grant, const AccessRequest& request,
                                           const internal::StoredMatch& match) {
  const bool is_for_own_highlights =
      request.permission == Permission::kHighlights && request.player == grant.player;
  if (request.permission == Permission::kClips || request.permission == Permission::kLevel) {
    return Visibility{.player = grant.player, .own_deaths_only = true};
  }
  if (!IsForOwnDeath(grant, request) && !is_for_own_highlights) {
    return PermissionDenied(
        "a killcam token allows only the deaths of {}, their highlights, and the clips shared with "
        "them",
        Quoted(grant.player));
  }
  if (match.clips_only()) {
    return PermissionDenied("in this match, players get only the clips that are shared with them");
  }
  if (!is_for_own_highlights) return Visibility{.player = grant.player, .own_deaths_only = true};
  if (match.ledger().summary().state() != v1::Summary::STATE_COMPLETE) {
    return PermissionDenied("a killcam token allows highlights only once its match is complete");
  }
  return Visibility{.player = grant.player};
}

}  // namespace

absl::StatusOr<Visibility> Authorise(const Grant& grant, const AccessRequest& request,
                                     const internal::StoredMatch* match) {
  const internal::StoredMatch& rules =
      match != nullptr ? *match : internal::StoredMatch::default_instance();
  REEL_RETURN_IF_ERROR(CheckMatchOfToken(grant, request, rules));
  if (grant.anonymous && !rules.ledger().summary().is_public()) return NeedsToken();
  const bool needs_admin = request.permission == Permission::kAdminister ||
                           request.permission == Permission::kAdministerAll;
  if (needs_admin && grant.scope != Scope::kAdmin) {
    return PermissionDenied("that takes an admin token");
  }
  // The feed is not delayed, and would tell a spectator when a match had ended.
  if (request.permission == Permission::kReviewAll && !grant.reads_everything()) {
    return PermissionDenied("that takes a review token or an admin token");
  }

  switch (ScopeFor(grant, request)) {
    case Scope::kAdmin:
      return Visibility{.everything = true};

    case Scope::kReview:
      if (request.permission == Permission::kRecord) {
        return PermissionDenied("a review token cannot record");
      }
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
      return AuthorisePlayer(grant, request, rules);
  }
  return PermissionDenied("the token has no scope");
}

}  // namespace reel
