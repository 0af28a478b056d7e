// What only the server has.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "glm/ext/vector_float2.hpp"

#include "arena/shared/components.h"
#include "reel/system.h"

namespace arena {

using reel::engine::Entity;
using reel::engine::Events;
using reel::engine::Singleton;
using reel::engine::View;

// What a player wants on this tick.
struct Command {
  glm::vec2 move{};  // Forward and leftward, each from -1 to 1.
  Aim aim;
  bool fire = false;
};

struct Rifle {
  int32_t cooldown = 0;  // In ticks.
};

struct Respawn {
  int32_t countdown = 0;  // In ticks, while dead.
};

struct Brain {
  glm::vec3 goal{};
  int32_t patience = 0;  // Ticks until it thinks again about where to go.
  float strafe = 1;
  glm::vec3 error{};  // How far off its aim is, in metres at the target.
};

struct Damage {
  Entity attacker;
  Entity victim;
  int32_t points = 0;
};

struct PendingDamage {
  std::vector<Damage> hits;
};

struct Dice {
  std::mt19937_64 engine;

  // The standard's distributions differ from one library to the next, and this does not.
  float Between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine() >> 40) * 0x1p-24F;
  }
};

}  // namespace arena
