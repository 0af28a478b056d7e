#include "tools/reel/show.h"

#include <algorithm>

#include "fmt/core.h"

#include "core/match/text.h"
#include "tools/reel/match_time.h"

namespace reel {
namespace {

size_t Characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

void PrintJson(const Json& json) {
  fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json ToJson(const Scalar& value) {
  return std::visit(
      []<class T>(const T& held) -> Json {
        if constexpr (std::same_as<T, std::monostate>) {
          return nullptr;
        } else {
          return held;
        }
      },
      value);
}

Json ToJson(const Event& event) {
  Json json = {{"tick", event.tick},
               {"type", event.type},
               {"actor", OrNull(event.actor)},
               {"target", OrNull(event.target)},
               {"data", Json::object()}};
  for (const auto& [key, value] : event.data) json["data"][key] = ToJson(value);
  if (event.weight) json["weight"] = *event.weight;
  return json;
}

Json ToJson(const MatchInfo& match) {
  const MatchHeader& header = match.header;
  return {{"match", header.id},
          {"game", header.game},
          {"map", header.map},
          {"map_version", header.map_version},
          {"build", header.build},
          {"start_ms", header.start_ms != 0 ? Json(header.start_ms) : Json()},
          {"tags", header.tags},
          {"live", match.state == MatchState::kLive},
          {"state", Spell(match.state)},
          {"tick_rate", header.tick_rate},
          {"first_tick", match.ticks ? Json(match.ticks->from) : Json()},
          {"last_tick", match.ticks ? Json(match.ticks->to) : Json()},
          {"bytes", match.bytes},
          {"windows", match.windows}};
}

void PrintTable(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], Characters(Printable(row[i])));
  }
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = Printable(row[i]);
      line += cell + std::string(widths[i] + 2 - Characters(cell), ' ');
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string NameIn(const MatchInfo& match, const std::string& player) {
  const auto entry = std::ranges::find(match.players, player, &RosterEntry::player);
  return entry != match.players.end() && !entry->name.empty() ? entry->name : player;
}

std::string ShowBytes(uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (bytes < 1000) return fmt::format("{} B", bytes);
  return bytes < 1'000'000 ? fmt::format("{:.1f} KB", size / 1e3)
                           : fmt::format("{:.1f} MB", size / 1e6);
}

std::string ShowLength(const MatchInfo& match) {
  return ClockTime(match.ticks ? SecondsInto(match, match.ticks->to) : 0);
}

}  // namespace reel
