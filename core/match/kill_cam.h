// Finding a death and the ticks around it, from indexed events alone.
#pragma once

#include <span>

#include "absl/status/statusor.h"

#include "reel/match.h"
#include "reel/source.h"

namespace reel {

absl::Status Validate(const KillCamRequest& request);

// The death that the request asks for; of two equally near, the earlier. `events` are in order.
absl::StatusOr<Event> FindDeath(const MatchInfo& match, std::span<const Event> events,
                                const KillCamRequest& request);

// The ticks around a death, as far as its segment and the recording go. On a live match the range
// may run past what is recorded so far.
TickRange KillCamTicks(const MatchInfo& match, std::span<const Event> events, Tick death,
                       const KillCamRequest& request);

// Fails, naming the players there are, unless the roster or an event knows this one.
absl::Status CheckPlayer(const MatchInfo& match, std::span<const Event> events,
                         std::string_view player);

}  // namespace reel
