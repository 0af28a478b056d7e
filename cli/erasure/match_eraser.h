// Takes one player out of one stored match.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "cli/erasure/step_eraser.h"
#include "reel/source.h"

namespace reel {

struct PlayerToErase {
  std::string id;
  std::set<std::string> names;      // From all their matches.
  std::vector<std::string> fields;  // As for StepEraser.
};

// Every player's id that the match's index has: in its roster, its events and its audiences.
absl::StatusOr<std::set<std::string>> IndexedPlayers(Service& service, const MatchInfo& match);

// Decodes the match, and says what erasing the player would change. Both functions fail with
// DataLoss for a match that does not decode whole, since what was lost cannot be searched.
absl::StatusOr<ErasureFindings> InspectMatch(Service& service, const std::string& match,
                                             const PlayerToErase& player);
// Also encodes it again, and has the service put that in its place.
absl::Status EraseFromMatch(Service& service, const std::string& match,
                            const PlayerToErase& player);

}  // namespace reel
