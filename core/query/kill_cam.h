// Finding a death and the ticks around it, from indexed events alone.
#pragma once

#include <optional>
#include <span>

#include "absl/status/statusor.h"

#include "reel/match.h"
#include "reel/source.h"

namespace reel {

class MatchView;

absl::Status Validate(const KillCamRequest& request);

struct KillCamPlan {
  Event death;
  // As far as its segment and the recording go. On a live match they may run past what is recorded.
  TickRange ticks;
};

// Gives nothing if a live match has yet to reach the tick that is asked for. `match` is from the
// view's last summary.
absl::StatusOr<std::optional<KillCamPlan>> PlanKillCam(MatchView& view, const MatchInfo& match,
                                                       KillCamRequest request);

// Fails, naming the players there are, unless the roster or an event knows this one.
absl::Status CheckPlayer(const std::string& match, std::span<const RosterEntry> roster,
                         std::span<const Event> events, std::string_view player);

}  // namespace reel
