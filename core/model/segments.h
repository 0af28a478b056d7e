// A segment is a round or a map of a match. Each starts with a `segment` event.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "reel/match.h"

namespace reel {

// Whether the first of these events is followed, on the same tick, by the start of a segment. It
// then belongs to the segment that is ending, as a round's last kill often does.
bool SegmentFollows(std::span<const Event> events);

// Returns the event's datum with this key, as text. Empty unless that is text or a whole number.
std::string LabelIn(const Event& event, std::string_view key);

// Empty unless the event is a segment that names a map.
std::string MapNamedBy(const Event& event);
// Sets the header's map to the segment's. If that is another map, the old version is cleared.
void ChangeMap(const Event& segment, MatchHeader& header);

}  // namespace reel
