// Figures side by side, a column for each thing that was measured.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace reel::bench {

using Figures = std::vector<std::pair<std::string, double>>;
// A column may have more figures than those before it.
using Table = std::vector<std::pair<std::string, Figures>>;

// Adds NAME_p50_ms, NAME_p99_ms and NAME_max_ms.
void AddPercentiles(Figures& figures, const std::string& name, const std::vector<double>& times_ms);
void Print(const Table& table, bool as_json);

}  // namespace reel::bench
