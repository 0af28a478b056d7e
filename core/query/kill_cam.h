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
  // These stay within the death's segment and the recording, but on a live match they may run past
  // what has been recorded so far.
  TickRange ticks;
};

// Gives nothing if a live match has yet to reach the tick that is asked for. `match` is from the
// view's last summary.
absl::StatusOr<std::optional<KillCamPlan>> PlanKillCam(MatchView& view, const MatchInfo& match,
                                                       KillCamRequest request);

// Fails unless the roster or an event names this player. The error lists the match's players.
absl::Status CheckPlayer(const std::string& match, std::span<const RosterEntry> roster,
                         std::span<const Event> events, std::string_view player);

}  // namespace reel
