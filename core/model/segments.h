// Rounds and maps, as a match's `segment` events tell of them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "reel/match.h"

namespace reel {

// Whether a segment starts later on the tick of the first of these events, which then belongs to
// the segment that is ending. A round's last kill often does.
bool SegmentFollows(std::span<const Event> events);

// A datum that is text or a whole number, as text. Empty if it is neither.
std::string LabelIn(const Event& event, std::string_view key);

// Empty unless the event is a segment that names a map.
std::string MapNamedBy(const Event& event);
// Gives the header the map of such a segment. A version holds only for the map that it came with.
void ChangeMap(const Event& segment, MatchHeader& header);

}  // namespace reel
