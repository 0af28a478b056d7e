#include "tools/reel/print.h"

#include <algorithm>

#include "fmt/core.h"

#include "cli/sources/match_time.h"
#include "core/base/text.h"

namespace reel {
namespace {

// Counts the bytes that do not continue a UTF-8 character.
size_t CountCharacters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

void PrintJson(const Json& json) { fmt::print("{}\n", Dump(json)); }

void PrintTable(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], CountCharacters(Printable(row[i])));
    }
  }
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = Printable(row[i]);
      line += cell + std::string(widths[i] + 2 - CountCharacters(cell), ' ');
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string Counted(size_t count, const std::string& noun) {
  if (count == 1) return "1 " + noun;
  return fmt::format("{} {}{}", count, noun, noun.ends_with("ch") ? "es" : "s");
}

std::string FormatBytes(uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (bytes < 1000) return fmt::format("{} B", bytes);
  if (bytes < 1'000'000) return fmt::format("{:.1f} KB", size / 1e3);
  return fmt::format("{:.1f} MB", size / 1e6);
}

std::string FormatMatchLength(const MatchInfo& match) {
  return ClockTime(match.ticks ? SecondsInto(match, match.ticks->to) : 0);
}

}  // namespace reel
