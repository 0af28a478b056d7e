// Ranking a match's plays, as a pure function.
#pragma once

#include <span>
#include <vector>

#include "absl/status/status.h"

#include "core/match/cursor.h"
#include "reel/highlights.h"
#include "reel/v1/catalog.pb.h"

namespace reel {

absl::Status Validate(const HighlightQuery& query);

// The best first. `events` and the changes to the roster are in order of tick.
std::vector<Highlight> RankPlays(const MatchInfo& match, std::span<const Event> events,
                                 std::span<const RosterEntry> roster, const HighlightQuery& query);

// The same for a file or a stored match. Gives nothing while a live one has yet to reach the tick.
absl::StatusOr<std::optional<std::vector<Highlight>>> FindHighlights(MatchView& match,
                                                                     const HighlightQuery& query);

v1::ListHighlightsRequest ToWire(const HighlightQuery& query);
HighlightQuery FromWire(const v1::ListHighlightsRequest& wire);
v1::Highlight ToWire(const Highlight& highlight);
Highlight FromWire(const v1::Highlight& wire);

inline absl::Status HighlightsTimedOut() {
  return absl::DeadlineExceededError(
      "time ran out before the match reached the tick that was asked for");
}

}  // namespace reel
