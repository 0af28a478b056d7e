#include "tools/bench/table.h"

#include "fmt/core.h"
#include "nlohmann/json.hpp"

#include "tools/bench/bench.h"

namespace reel::bench {

void AddPercentiles(Figures& figures, const std::string& name,
                    const std::vector<double>& times_ms) {
  figures.emplace_back(name + "_p50_ms", Percentile(times_ms, 50));
  figures.emplace_back(name + "_p99_ms", Percentile(times_ms, 99));
  figures.emplace_back(name + "_max_ms", Percentile(times_ms, 100));
}

void Print(const Table& table, bool as_json) {
  nlohmann::ordered_json json;
  std::vector<std::string> lines = {fmt::format("{:28}", "")};
  for (const auto& [name, value] : table.back().second) lines.push_back(fmt::format("{:28}", name));
  for (const auto& [column, figures] : table) {
    lines.front() += fmt::format("{:>16}", column);
    for (size_t row = 1; const auto& [name, value] : figures) {
      json[column][name] = value;
      lines[row] += fmt::format("{:16.2f}", value);
      ++row;
    }
    for (std::string& line : lines) line.resize(lines.front().size(), ' ');
  }
  if (as_json) lines = {json.dump()};
  for (const std::string& line : lines) fmt::print("{}\n", line);
}

}  // namespace reel::bench
