// One frame of a match, as it is recorded.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "integrations/quake3/game/protocol.h"

namespace reel::quake3 {

// Where an entity is, and whom it is for. The engine keeps this to itself.
struct Link {
  Vector origin;
  Vector mins, maxs;  // The corners of its box, from the origin.
  int32_t send_flags, addressee;
  int32_t teleports;

  // Whether the client is sent the entity, supposing that it is in sight.
  bool IsFor(int client) const {
    if ((send_flags & send_flag::kNobody) != 0) return false;
    if ((send_flags & send_flag::kOnly) != 0 && client != addressee) return false;
    if ((send_flags & send_flag::kExcept) != 0 && client == addressee) return false;
    if ((send_flags & send_flag::kMask) == 0) return true;
    return client >= 0 && client < kMaskClients && (addressee >> client & 1) != 0;
  }
  bool IsBroadcast() const { return (send_flags & send_flag::kBroadcast) != 0; }
  bool IsPortal() const { return (send_flags & send_flag::kPortal) != 0; }
};

struct Entity {
  EntityState state;
  Link link;
};

struct Player {
  std::string id;
  PlayerState state;
};

// The server's commands that give the state of a game type, such as who holds each point. No other
// command is recorded, and so no chat is.
inline constexpr std::array<std::string_view, 6> kStatusCommands = {
    "attackingteam", "ddtaken", "dompointnames", "domStatus", "elimination", "oh"};

// The config strings, and after them the latest arguments of each status command.
inline constexpr int kTextCount = config::kCount + kStatusCommands.size();

// The "elimination" command ends with the time at which the current round starts or started.
inline constexpr int kEliminationText = config::kCount + 4;
static_assert(kStatusCommands[kEliminationText - config::kCount] == "elimination");
inline int32_t RoundStartTime(const std::string& arguments) {
  return std::atoi(arguments.substr(arguments.rfind(' ') + 1).c_str());
}

struct World {
  int32_t time = 0;                // The server's, in milliseconds. It is also the tick.
  std::map<int, Entity> entities;  // By number.
  std::map<int, Player> players;   // By client number.
  std::map<int, std::string> texts;
  // Doors divide a map into areas. Those that open doors connect have the same number here.
  std::vector<int64_t> area_groups;

  // Gives null if the player is not in the game.
  const PlayerState* StateOf(std::string_view player_id) const {
    for (const auto& [client, player] : players) {
      if (player.id == player_id) return &player.state;
    }
    return nullptr;
  }

  std::string Text(int index) const {
    const auto found = texts.find(index);
    return found != texts.end() ? found->second : "";
  }
};

}  // namespace reel::quake3
