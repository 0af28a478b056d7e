// Results, as JSON and as text.
#pragma once

#include <string>
#include <vector>

#include "nlohmann/json.hpp"

#include "reel/match.h"

namespace reel {

using Json = nlohmann::ordered_json;

void PrintJson(const Json& json);
// Null if it is empty, as an event's actor may be.
Json OrNull(const std::string& text);
Json ToJson(const Scalar& value);
Json ToJson(const Event& event);
// What `list` says of a match, and `info` starts from.
Json ToJson(const MatchInfo& match);

// Lines up the columns. Every cell is made safe for a terminal.
void PrintTable(const std::vector<std::vector<std::string>>& rows);
// The name in the roster, or else the id.
std::string NameIn(const MatchInfo& match, const std::string& player);
std::string ShowBytes(uint64_t bytes);
std::string ShowLength(const MatchInfo& match);

}  // namespace reel
