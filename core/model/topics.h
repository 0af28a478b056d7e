// Topics are the groups of indexed events that can be looked up without reading the rest, so that a
// kill cam costs the same however long its match is. Stores keep these names in their keys.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/segments.h"
#include "reel/match.h"

namespace reel::topics {

inline constexpr std::string_view kSegments = "s";
inline constexpr std::string_view kMaps = "m";  // The segments that name a map.
inline std::string DeathsOf(std::string_view player) { return std::string("d").append(player); }

// Returns the event's topics. Most events have none.
inline std::vector<std::string> Of(const Event& event) {
  std::vector<std::string> found;
  if (event.type == kKill && !event.target.empty()) found.push_back(DeathsOf(event.target));
  if (event.type == kSegment) found.emplace_back(kSegments);
  if (!MapNamedBy(event).empty()) found.emplace_back(kMaps);
  return found;
}

}  // namespace reel::topics
