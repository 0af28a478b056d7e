// What the wrapped game has told the engine about the map that is being played.
#pragma once

#include <array>
#include <bitset>
#include <string>
#include <string_view>

#include "integrations/quake3/game/world.h"
#include "integrations/quake3/module/engine.h"

namespace reel::quake3 {

struct LiveGame {
  GameData data;
  int max_clients = 0;
  int32_t time = 0;                           // Of the last frame.
  std::array<std::string, kTextCount> texts;  // As in World.

  // What has changed since it was last recorded.
  std::bitset<kTextCount> changed_texts;
  bool doors_changed = false;

  void SetText(int index, std::string_view text) {
    if (texts[index] == text) return;
    texts[index] = text;
    changed_texts.set(index);
  }

  const std::string& PlayerInfo(int client) const { return texts[config::kPlayers + client]; }
  bool IsConnected(int client) const { return !PlayerInfo(client).empty(); }

  // Gives null until the client has loaded the map and entered the game.
  const PlayerState* StateOf(int client) const {
    const bool has_entered = IsConnected(client) && data.player(client).command_time != 0;
    return has_entered ? &data.player(client) : nullptr;
  }

  bool IsInWarmup() const {
    return !texts[config::kWarmup].empty() && texts[config::kWarmup] != "0";
  }
  // Players can also fight in the warm-up before each round, for nothing.
  bool IsScoring() const {
    return !IsInWarmup() && time >= RoundStartTime(texts[kEliminationText]);
  }
};

inline bool IsFollowing(const PlayerState& state) { return (state.move_flags & kFollowFlag) != 0; }

}  // namespace reel::quake3
