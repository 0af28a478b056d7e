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

// Whether it is any audience but the server's.
inline bool NamesPlayers(std::string_view audience) {
  return audience == kEveryone || (audience.starts_with(kTeamPrefix) && audience != kTeamPrefix) ||
         (audience.starts_with(kPlayerPrefix) && audience != kPlayerPrefix);
}

inline absl::Status CheckAudience(std::string_view audience) {
  if (audience == kServerOnly || NamesPlayers(audience)) return absl::OkStatus();
  return InvalidArgument("the audience {} must be all, server, team:NAME or player:ID",
                         Quoted(audience));
}

// Whether a reader of one audience is sent the whole of a track of another. A player is also sent a
// team's track while they are on that team, which takes a Membership to tell.
inline bool AlwaysReads(std::string_view reader, std::string_view track) {
  return reader == kServerOnly || track == kEveryone || track == reader;
}

}  // namespace reel
