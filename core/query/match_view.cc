#include "core/query/match_view.h"

#include <map>
#include <ranges>
#include <set>
#include <span>

#include "core/base/status.h"
#include "core/model/topics.h"
#include "core/model/wire.h"
#include "reel/limits.h"

namespace reel {
namespace {

// Lists every player of the roster. If that would pass `max_bytes`, it lists those seen last.
void ListPlayers(std::span<const RosterEntry> roster, size_t max_bytes, v1::Summary& summary) {
  // Each player's last entry is listed, in the order in which the players first appeared.
  std::map<std::string_view, const RosterEntry*> latest;
  size_t bytes = 0;
  for (auto entry = roster.rbegin(); entry != roster.rend() && bytes < max_bytes; ++entry) {
    constexpr size_t kFramingBytes = 24;
    const bool is_new = latest.try_emplace(entry->player, &*entry).second;
    if (is_new) {
      bytes += kFramingBytes + entry->player.size() + entry->name.size() + entry->team.size();
    }
  }
  for (const RosterEntry& entry : roster) {
    const auto found = latest.extract(entry.player);
    if (found) *summary.add_players() = ToWire(*found.mapped());
  }
}

}  // namespace

absl::StatusOr<std::vector<Event>> MatchView::Events() { return EventsIn({0, kMaxTick}); }

absl::StatusOr<std::optional<Event>> MatchView::Nearest(std::string_view topic, Tick from,
                                                        Direction direction) {
  std::optional<Event> nearest;
  REEL_RETURN_IF_ERROR(VisitTopic(topic, from, direction, [&](const Event& event) {
    nearest = event;
    return false;
  }));
  return nearest;
}

absl::StatusOr<bool> MatchView::SetMapAt(Tick tick, MatchHeader& header) {
  // A round that names the same map again, with no version, keeps the version that it had.
  std::vector<Event> newest_first;
  REEL_RETURN_IF_ERROR(VisitTopic(topics::kMaps, tick, Direction::kBackward, [&](const Event& one) {
    newest_first.push_back(one);
    const bool is_same_map = MapNamedBy(one) == MapNamedBy(newest_first.front());
    return is_same_map && LabelIn(one, "map_version").empty();
  }));
  for (const Event& segment : std::views::reverse(newest_first)) ChangeMap(segment, header);
  return !newest_first.empty();
}

absl::StatusOr<v1::Summary> MatchView::FullSummary(size_t max_player_bytes) {
  REEL_ASSIGN_OR_RETURN(v1::Summary summary, Summary());
  REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster, Roster());
  ListPlayers(roster, max_player_bytes, summary);

  std::set<std::string> maps;
  REEL_RETURN_IF_ERROR(VisitTopic(topics::kMaps, 0, Direction::kForward, [&](const Event& segment) {
    const std::string map = MapNamedBy(segment);
    const bool is_new = maps.insert(map).second;
    if (is_new) summary.add_maps(map);
    return maps.size() < kMaxListedMaps;
  }));
  return summary;
}

}  // namespace reel
