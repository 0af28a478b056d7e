// Who was called what, and who was on whose side, at any tick of a match.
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

  // The player as they were going into this tick, since in some games the dead change sides, or
  // give up their slot, as they die. Null if the roster never has them.
  const RosterEntry* Find(std::string_view player, Tick tick) const;
  std::string NameAt(const std::string& player, Tick tick) const;  // Or else their id.
  std::string_view TeamAt(std::string_view player, Tick tick) const;

  // The tick from which teams are sides. There is none in a free-for-all, where all who fight are
  // on one team, whatever other teams those who look on may have.
  std::optional<Tick> SidesSince(std::span<const Event> events) const;

 private:
  bool KillsStayInOneTeam(std::span<const Event> events) const;

  std::map<std::string, std::vector<RosterEntry>, std::less<>> changes_;  // By player.
  std::optional<Tick> two_teams_since_;
};

// Whether a team's name says that it only looks on.
bool IsSpectators(std::string_view team);

}  // namespace reel
