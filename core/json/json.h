// A match in JSON, the same from the command line as over HTTP.
#pragma once

#include <string>
#include <vector>

#include "nlohmann/json.hpp"

#include "reel/highlights.h"
#include "reel/match.h"
#include "reel/source.h"

namespace reel {

using Json = nlohmann::ordered_json;

// Returns compact JSON, in which any bytes that are not UTF-8 are replaced.
std::string Dump(const Json& json);
// Returns null if the text is empty, as an event's actor may be.
Json OrNull(const std::string& text);
// What JavaScript would round, or JSON has no number for, is a string.
Json ExactJson(int64_t number);
Json ExactJson(double number);
Json ToJson(const Event& event);
Json ToJson(const RosterEntry& change);
Json ToJson(const std::vector<TickRange>& ranges);
Json ToJson(const SharedClip& clip);
Json ToJson(const MatchChange& change);
Json ToJson(const Link& link);
Json LinkToJson(const MatchInfo& link);  // For a listed link. It adds the ticks.
Json ToJson(const std::string& match, const Highlight& highlight);
Json ToJson(const MatchInfo& match);      // The fields that `reel list` shows.
Json ToFullJson(const MatchInfo& match);  // The fields that `reel info` shows.

}  // namespace reel
