#include "media/player_styles.h"

#include <array>
#include <utility>

#include "cli/command_line.h"
#include "fmt/core.h"

#include "core/base/text.h"

namespace reel {
namespace {

constexpr std::array kPalette = {Ink::Of(0xFF6A5E), Ink::Of(0x4FA8FF), Ink::Of(0x5BD68A),
                                 Ink::Of(0xD48CFF), Ink::Of(0xFF9F43), Ink::Of(0x45DBD4),
                                 Ink::Of(0xFF8CC0), Ink::Of(0xC5E05A)};

}  // namespace

std::string Shortened(const std::string& text, size_t most_characters) {
  for (size_t i = 0, characters = 0; i < text.size(); ++i) {
    const bool starts_character = (text[i] & 0xC0) != 0x80;
    if (starts_character && characters++ == most_characters) return text.substr(0, i) + "…";
  }
  return text;
}

Lineup::Lineup(std::span<const RosterEntry> roster, std::span<const Event> events)
    : history_(roster) {
  const bool has_sides = history_.SidesSince(events).has_value();
  for (const RosterEntry& entry : roster) {
    players_.try_emplace(entry.player, kPalette[players_.size() % kPalette.size()]);
    if (has_sides && !entry.team.empty() && !IsSpectators(entry.team)) teams_[entry.team];
  }
  // A team that is named for one of the first colours has it.
  const bool red = teams_.contains("red");
  const bool blue = teams_.contains("blue");
  for (size_t next = 0; auto& [team, ink] : teams_) {
    while ((next == 0 && red) || (next == 1 && blue)) ++next;
    ink = kPalette[team == "red" ? 0 : team == "blue" ? 1 : next++ % kPalette.size()];
  }
}

Ink Lineup::InkOf(const std::string& player, std::string_view team) const {
  if (const auto known = teams_.find(team); known != teams_.end()) return known->second;
  const auto own = players_.find(player);
  return teams_.empty() && own != players_.end() ? own->second : kWhite;
}

Words Lineup::NameAt(const std::string& player, Tick tick) {
  return {Shortened(Legible(history_.NameAt(player, tick), player)),
          InkOf(player, history_.TeamAt(player, tick))};
}

std::string Lineup::Legible(const std::string& text, const std::string& stand_in) {
  const auto [known, is_new] = can_draw_.try_emplace(text);
  if (is_new) known->second = CanDraw(text);
  if (known->second) return text;
  if (!std::exchange(has_warned_, true))
    Warn(
        fmt::format("no installed font can draw {}, so the video has players' ids in place of such "
                    "names; Debian's fonts-noto-core and fonts-noto-cjk have most scripts",
                    Quoted(text)));
  return stand_in;
}

}  // namespace reel
