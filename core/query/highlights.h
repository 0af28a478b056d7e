// Highlights of a file or a stored match, and their messages.
#pragma once

#include <vector>

#include "absl/status/status.h"

#include "core/query/match_view.h"
#include "reel/highlights.h"
#include "reel/v1/catalog.pb.h"

namespace reel {

absl::Status Validate(const HighlightQuery& query);

// Gives nothing while a live match has yet to reach the tick that is asked for. The view must
// already be that of the query's audience.
absl::StatusOr<std::optional<std::vector<Highlight>>> FindHighlights(MatchView& match,
                                                                     const HighlightQuery& query);

v1::ListHighlightsRequest ToWire(const HighlightQuery& query);
HighlightQuery FromWire(const v1::ListHighlightsRequest& wire);
v1::Highlight ToWire(const Highlight& highlight);
Highlight FromWire(const v1::Highlight& wire);

}  // namespace reel
