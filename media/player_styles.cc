#include "media/player_styles.h"

#include <array>
#include <utility>

#include "fmt/core.h"

#include "cli/command_line.h"
#include "core/base/text.h"

namespace reel {
namespace {

constexpr std::array kPalette = {Rgba::FromHex(0xFF6A5E), Rgba::FromHex(0x4FA8FF),
                                 Rgba::FromHex(0x5BD68A), Rgba::FromHex(0xD48CFF),
                                 Rgba::FromHex(0xFF9F43), Rgba::FromHex(0x45DBD4),
                                 Rgba::FromHex(0xFF8CC0), Rgba::FromHex(0xC5E05A)};

}  // namespace

std::string WithEllipsis(const std::string& text, size_t max_characters) {
  size_t characters = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool continues_character = (text[i] & 0xC0) == 0x80;
    if (continues_character) continue;
    if (characters == max_characters) return text.substr(0, i) + "…";
    ++characters;
  }
  return text;
}

PlayerStyles::PlayerStyles(std::span<const RosterEntry> roster, std::span<const Event> events)
    : history_(roster) {
  const bool has_sides = history_.SidesSince(events).has_value();
  for (const RosterEntry& entry : roster) {
    players_.try_emplace(entry.player, kPalette[players_.size() % kPalette.size()]);
    if (has_sides && !entry.team.empty() && !IsSpectators(entry.team)) {
      teams_.try_emplace(entry.team);
    }
  }
  // Teams named "red" and "blue" get those colours. The others take the rest in turn.
  constexpr size_t kRed = 0;
  constexpr size_t kBlue = 1;
  size_t next = 0;
  for (auto& [team, colour] : teams_) {
    if (next == kRed && teams_.contains("red")) ++next;
    if (next == kBlue && teams_.contains("blue")) ++next;
    if (team == "red") {
      colour = kPalette[kRed];
    } else if (team == "blue") {
      colour = kPalette[kBlue];
    } else {
      colour = kPalette[next % kPalette.size()];
      ++next;
    }
  }
}

Rgba PlayerStyles::ColourOf(const std::string& player, std::string_view team) const {
  if (const auto known = teams_.find(team); known != teams_.end()) return known->second;
  const auto own = players_.find(player);
  return teams_.empty() && own != players_.end() ? own->second : kWhite;
}

TextSpan PlayerStyles::NameAt(const std::string& player, Tick tick) {
  return {WithEllipsis(DrawableOr(history_.NameAt(player, tick), player)),
          ColourOf(player, history_.TeamAt(player, tick))};
}

std::string PlayerStyles::DrawableOr(const std::string& text, const std::string& fallback) {
  const auto [known, is_new] = can_draw_.try_emplace(text);
  if (is_new) known->second = CanDraw(text);
  if (known->second) return text;
  if (has_warned_) return fallback;
  has_warned_ = true;
  Warn(
      fmt::format("no installed font can draw {}, so the video has players' ids in place of such "
                  "names; Debian's fonts-noto-core and fonts-noto-cjk have most scripts",
                  Quoted(text)));
  return fallback;
}

}  // namespace reel
