#include "cli/erasure/erasure.h"

#include <glib.h>

#include <memory>
#include <utility>

#include "cli/parallel.h"
#include "cli/sources/match_filters.h"
#include "core/base/status.h"

namespace reel {
namespace {

// Notes a failure that is about one match. It returns any other, since the rest would fail alike.
absl::Status NoteFailure(const MatchInfo& match, const absl::Status& failure, ErasurePlan& plan) {
  if (absl::IsUnauthenticated(failure) || absl::IsPermissionDenied(failure) ||
      absl::IsUnavailable(failure)) {
    return failure;
  }
  // A match that has been deleted meanwhile needs nothing more.
  if (!absl::IsNotFound(failure)) plan.failures[match.header.id] = failure;
  return absl::OkStatus();
}

// One match may mention a name that the player had only in another.
absl::Status CollectNames(Service& service, const std::vector<MatchInfo>& matches,
                          ErasurePlan& plan) {
  const auto read = [&](const MatchInfo& match) { return service.Roster({match.header.id}); };
  const auto take = [&](const MatchInfo& match,
                        const absl::StatusOr<std::vector<RosterEntry>>& roster) {
    if (!roster.ok()) return NoteFailure(match, roster.status(), plan);
    for (const RosterEntry& entry : *roster) {
      if (entry.player == plan.player.id) plan.player.names.insert(entry.name);
    }
    return absl::OkStatus();
  };
  return ForEachInParallel(matches, "rosters read", read, take);
}

}  // namespace

absl::StatusOr<ErasurePlan> PlanErasure(Service& service, PlayerToErase player, bool every_match) {
  ErasurePlan plan{std::move(player)};
  REEL_ASSIGN_OR_RETURN(
      std::vector<MatchInfo> matches,
      ListAll(service, MatchQuery{.with_links = true, .mentioning = plan.player.id}));
  REEL_RETURN_IF_ERROR(CollectNames(service, matches, plan));
  if (every_match) {
    REEL_ASSIGN_OR_RETURN(matches, ListAll(service, MatchQuery{.with_links = true}));
  }

  const auto inspect = [&](const MatchInfo& match) {
    return InspectMatch(service, match.header.id, plan.player);
  };
  const auto take = [&](const MatchInfo& match, const absl::StatusOr<ErasureFindings>& found) {
    if (!found.ok()) return NoteFailure(match, found.status(), plan);
    plan.findings.Add(*found);
    if (found->changed.empty()) return absl::OkStatus();
    if (match.state == MatchState::kLive) {
      return NoteFailure(match, FailedPrecondition("it is still being recorded"), plan);
    }
    plan.matches.push_back(match);
    return absl::OkStatus();
  };
  REEL_RETURN_IF_ERROR(ForEachInParallel(matches, "matches searched", inspect, take));
  plan.player.names.insert(plan.findings.names.begin(), plan.findings.names.end());
  return plan;
}

absl::Status CarryOut(Service& service, ErasurePlan& plan) {
  const std::vector<MatchInfo> matches = std::exchange(plan.matches, {});
  const auto erase = [&](const MatchInfo& match) {
    return EraseFromMatch(service, match.header.id, plan.player);
  };
  const auto take = [&](const MatchInfo& match, const absl::Status& erased) {
    if (!erased.ok()) return NoteFailure(match, erased, plan);
    plan.matches.push_back(match);
    return absl::OkStatus();
  };
  return ForEachInParallel(matches, "matches rewritten", erase, take);
}

std::string HashOfPlayer(const std::string& id) {
  const std::unique_ptr<char, decltype(&g_free)> hash(
      g_compute_checksum_for_string(G_CHECKSUM_SHA256, id.data(), std::ssize(id)), g_free);
  return hash.get();
}

}  // namespace reel
