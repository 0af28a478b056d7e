// Who a track is for: "all", "server", "team:NAME" or "player:ID".
#pragma once

#include <string>
#include <string_view>

#include "core/base/status.h"
#include "core/base/text.h"

namespace reel {

inline constexpr std::string_view kEveryone = "all";
inline constexpr std::string_view kServerOnly = "server";
inline constexpr std::string_view kTeamPrefix = "team:";
inline constexpr std::string_view kPlayerPrefix = "player:";

inline std::string TeamAudience(std::string_view team) {
  return std::string(kTeamPrefix).append(team);
}
inline std::string PlayerAudience(std::string_view player) {
  return std::string(kPlayerPrefix).append(player);
}

// The ID of "player:ID". It is empty for any other audience.
inline std::string_view PlayerOf(std::string_view audience) {
  return audience.starts_with(kPlayerPrefix) ? audience.substr(kPlayerPrefix.size()) : "";
}

// Whether it is a valid audience other than "server".
inline bool IsPlayerAudience(std::string_view audience) {
  const bool is_team = audience.starts_with(kTeamPrefix) && audience != kTeamPrefix;
  const bool is_player = !PlayerOf(audience).empty();
  return audience == kEveryone || is_team || is_player;
}

inline absl::Status CheckAudience(std::string_view audience) {
  if (audience == kServerOnly || IsPlayerAudience(audience)) return absl::OkStatus();
  return InvalidArgument("the audience {} must be all, server, team:NAME or player:ID",
                         Quoted(audience));
}

// Whether a reader whose audience is `reader` is sent all of a track whose audience is `track`. A
// player is also sent a team's track while on that team, and Membership says when that is.
inline bool AlwaysReads(std::string_view reader, std::string_view track) {
  return reader == kServerOnly || track == kEveryone || track == reader;
}

}  // namespace reel
