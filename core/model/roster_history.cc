#include "core/model/roster_history.h"

#include <algorithm>
#include <array>
#include <set>

#include "absl/strings/ascii.h"

namespace reel {

bool IsSpectators(std::string_view team) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"spec", "spectator", "spectators", "observer", "observers", "unassigned"});
  return std::ranges::count(kNames, absl::AsciiStrToLower(std::string(team))) > 0;
}

RosterHistory::RosterHistory(std::span<const RosterEntry> changes) {
  std::set<std::string_view> teams;
  for (const RosterEntry& change : changes) {
    changes_[change.player].push_back(change);
    if (two_teams_since_ || change.team.empty() || IsSpectators(change.team)) continue;
    teams.insert(change.team);
    if (teams.size() == 2) two_teams_since_ = change.since;
  }
}

const RosterEntry* RosterHistory::Find(std::string_view player, Tick tick) const {
  const auto known = changes_.find(player);
  if (known == changes_.end()) return nullptr;
  const std::vector<RosterEntry>& changes = known->second;
  const auto next = std::ranges::lower_bound(changes, tick, {}, &RosterEntry::since);
  if (next == changes.begin()) return &*next;
  const RosterEntry& last = *std::prev(next);
  const bool arrives = last.away && next != changes.end() && next->since == tick;
  return arrives ? &*next : &last;
}

std::string RosterHistory::NameAt(const std::string& player, Tick tick) const {
  const RosterEntry* entry = Find(player, tick);
  return entry != nullptr && !entry->name.empty() ? entry->name : player;
}

std::string_view RosterHistory::TeamAt(std::string_view player, Tick tick) const {
  const RosterEntry* entry = Find(player, tick);
  return entry != nullptr ? entry->team : std::string_view();
}

std::optional<Tick> RosterHistory::SidesSince(std::span<const Event> events) const {
  return KillsStayInOneTeam(events) ? std::nullopt : two_teams_since_;
}

// Whether over three quarters of the kills are within one team. It does not ask for all of them,
// since a player may join the spectators with a grenade still in the air.
bool RosterHistory::KillsStayInOneTeam(std::span<const Event> events) const {
  constexpr size_t kMinKills = 4;
  size_t kills = 0;
  size_t most_within = 0;
  std::map<std::string_view, size_t> within;  // By team.
  for (const Event& event : events) {
    if (event.type != kKill || event.actor == event.target) continue;
    const std::string_view killers = TeamAt(event.actor, event.tick);
    const std::string_view victims = TeamAt(event.target, event.tick);
    if (killers.empty() || victims.empty()) continue;
    ++kills;
    if (killers != victims) continue;
    ++within[killers];
    most_within = std::max(most_within, within[killers]);
  }
  return kills >= kMinKills && 4 * most_within > 3 * kills;
}

}  // namespace reel
