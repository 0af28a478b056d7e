// What a match's players are called in a video, and in which colours.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "core/model/roster_history.h"
#include "media/canvas.h"

namespace reel {

struct TextSpan {
  std::string text;
  Rgba colour;
};

// Cuts longer text at a whole character, and ends it with an ellipsis.
std::string WithEllipsis(const std::string& text, size_t max_characters = 24);

class PlayerStyles {
 public:
  PlayerStyles(std::span<const RosterEntry> roster, std::span<const Event> events);

  // Gives the team's colour or, in a free-for-all, the player's own.
  Rgba ColourOf(const std::string& player, std::string_view team) const;
  TextSpan NameAt(const std::string& player, Tick tick);
  // Gives the text, or the fallback if no font has its letters. It warns of the first such text.
  std::string DrawableOr(const std::string& text, const std::string& fallback);

 private:
  RosterHistory history_;
  std::map<std::string, Rgba, std::less<>> teams_;  // Empty in a free-for-all.
  std::map<std::string, Rgba> players_;
  std::map<std::string, bool> can_draw_;
  bool has_warned_ = false;
};

}  // namespace reel
