// What a match's players are called in a video, and in which colours.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "core/model/roster_history.h"
#include "media/canvas.h"

namespace reel {

inline constexpr Ink kWhite = Ink::Of(0xF5F2EA);

struct Words {
  std::string text;
  Ink ink;
};

// Cut at a whole character, and ended with an ellipsis.
std::string Shortened(const std::string& text, size_t most_characters = 24);

class Lineup {
 public:
  Lineup(std::span<const RosterEntry> roster, std::span<const Event> events);

  // That of the team, or in a free-for-all the player's own.
  Ink InkOf(const std::string& player, std::string_view team) const;
  Words NameAt(const std::string& player, Tick tick);
  // The text, or else the stand-in if no font has its letters. It warns of the first such text.
  std::string Legible(const std::string& text, const std::string& stand_in);

 private:
  RosterHistory history_;
  std::map<std::string, Ink, std::less<>> teams_;  // Empty in a free-for-all.
  std::map<std::string, Ink> players_;
  std::map<std::string, bool> can_draw_;
  bool has_warned_ = false;
};

}  // namespace reel
