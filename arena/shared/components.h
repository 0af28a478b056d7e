// What Arena replicates, and so what it records.
#pragma once

#include <cstdint>
#include <string>

#include "glm/ext/vector_float3.hpp"
#include "glm/ext/vector_int3.hpp"

#include "reel/bridge.h"

namespace arena {

inline constexpr double kTickRate = 62.5;  // 16 ms frames.
inline constexpr double kTickSeconds = 1 / kTickRate;
inline constexpr float kUnitsPerMetre = 1024;
inline constexpr int32_t kUnitsPerTurn = 65536;

constexpr int32_t Ticks(double seconds) { return static_cast<int32_t>(seconds * kTickRate); }

struct Identity {
  std::string player;
  std::string name;
  std::string team;
};

struct Body {
  glm::ivec3 position{};  // Of the feet, in units.
  glm::ivec3 velocity{};  // In units a tick.
  int32_t teleports = 0;
};

struct Aim {
  int32_t yaw = 0;  // In units of a turn.
  int32_t pitch = 0;
};

struct Health {
  int32_t points = 0;

  bool alive() const { return points > 0; }
};

struct Score {
  int32_t kills = 0;
  int32_t deaths = 0;
};

// A hitscan shot, from the actor's eye to (x, y, z) in units. It has a target if it hit a player,
// and otherwise it hit the level.
inline constexpr std::string_view kShot = "shot";

const reel::engine::Bridge& Bridge();
reel::MatchHeader Header(std::string match);

}  // namespace arena
