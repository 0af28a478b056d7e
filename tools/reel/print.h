// Prints results, as JSON and as text.
#pragma once

#include <string>
#include <vector>

#include "core/json/json.h"

namespace reel {

void PrintJson(const Json& json);
// Lines up the columns. Every cell is made safe for a terminal.
void PrintTable(const std::vector<std::vector<std::string>>& rows);
std::string Counted(size_t count, const std::string& noun);  // As in "1 match" or "2 matches".
std::string FormatBytes(uint64_t bytes);                     // As in "1.5 MB".
std::string FormatMatchLength(const MatchInfo& match);       // As in "2:20".

}  // namespace reel
