// Each player's name and team, at any tick of a match.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reel/match.h"

namespace reel {

class RosterHistory {
 public:
  // The changes are in order of tick.
  explicit RosterHistory(std::span<const RosterEntry> changes = {});

  // Returns the player as they were when this tick began, or null if the roster never has them. The
  // tick's own changes are left out because in some games a player changes team, or gives up their
  // slot, as they die.
  const RosterEntry* Find(std::string_view player, Tick tick) const;
  std::string NameAt(const std::string& player, Tick tick) const;  // Or else their id.
  std::string_view TeamAt(std::string_view player, Tick tick) const;

  // Returns the tick from which teams fight each other. There is none in a free-for-all, where all
  // who fight are on one team, even if those who watch are on others.
  std::optional<Tick> SidesSince(std::span<const Event> events) const;

 private:
  bool KillsStayInOneTeam(std::span<const Event> events) const;

  std::map<std::string, std::vector<RosterEntry>, std::less<>> changes_;  // By player.
  std::optional<Tick> two_teams_since_;
};

// Whether the team's name is one that games give to spectators.
bool IsSpectators(std::string_view team);

}  // namespace reel
