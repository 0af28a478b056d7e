// Takes one player out of all of a service's matches. It is planned first, so that nothing is
// changed until all is known and agreed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "cli/erasure/match_eraser.h"
#include "reel/source.h"

namespace reel {

struct ErasurePlan {
  PlayerToErase player;
  std::vector<MatchInfo> matches;  // Those that would change, links included, as they were listed.
  ErasureFindings findings;
  std::map<std::string, absl::Status> failures;  // By match, of those that cannot be erased now.
};

// It looks at the matches in which the index has the player's id, or else at every match.
absl::StatusOr<ErasurePlan> PlanErasure(Service& service, PlayerToErase player,
                                        bool every_match = false);
// Each match that fails is moved from the plan's matches to its failures.
absl::Status CarryOut(Service& service, ErasurePlan& plan);

// As Erasure::player_sha256.
std::string HashOfPlayer(const std::string& id);

}  // namespace reel
