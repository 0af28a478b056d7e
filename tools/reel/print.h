// Results, as JSON and as text.
#pragma once

#include <string>
#include <vector>

#include "core/json/json.h"

namespace reel {

void PrintJson(const Json& json);
// Lines up the columns. Every cell is made safe for a terminal.
void PrintTable(const std::vector<std::vector<std::string>>& rows);
std::string ShowBytes(uint64_t bytes);
std::string ShowLength(const MatchInfo& match);

}  // namespace reel
