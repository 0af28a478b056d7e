#include <cstdlib>

#include "arena/shared/level.h"
#include "arena/shared/rules.h"

namespace arena {
namespace {

constexpr float kRunSpeed = 6 * kTickSeconds;  // Metres a tick.
constexpr float kDashSpeed = 3.5F * kRunSpeed;
constexpr Tick kDashTicks = Ticks(0.22);
constexpr int32_t kJumpSpeed = 120;  // Enough for a crate a metre high.
constexpr int32_t kMaxFallSpeed = 800;
constexpr int32_t kGroundInertia = 5;
constexpr int32_t kAirInertia = 30;

// Moves 1/`inertia` of the way to the target. It rounds up, so that it does arrive.
int32_t Approach(int32_t from, int32_t to, int32_t inertia) {
  const int32_t step = (std::abs(to - from) + inertia - 1) / inertia;
  return to > from ? from + step : from - step;
}

void Move(const Level& level, const Command& command, Aim aim, bool dashing, Body& body) {
  const glm::vec3 ahead = Direction(aim.yaw, 0);
  const glm::vec3 left(-ahead.y, ahead.x, 0);
  const bool moving = command.forward != 0 || command.left != 0;
  glm::vec3 heading = ahead;
  float speed = 0;
  if (moving) {
    heading = Toward(ahead * static_cast<float>(command.forward) +
                     left * static_cast<float>(command.left));
    speed = kRunSpeed;
  }
  const bool standing =
      level.Sweep(PlayerBox({}), body.position, /*axis=*/2, /*distance=*/-1) == 0 &&
      body.velocity.z <= 0;
  int32_t inertia = standing ? kGroundInertia : kAirInertia;
  if (dashing) {
    speed = kDashSpeed;
    inertia = 1;
  }

  const glm::ivec3 wish = Units(heading * speed);
  body.velocity.x = Approach(body.velocity.x, wish.x, inertia);
  body.velocity.y = Approach(body.velocity.y, wish.y, inertia);
  if (standing && command.jump) {
    body.velocity.z = kJumpSpeed;
  } else {
    body.velocity.z = std::max(body.velocity.z - kGravity, -kMaxFallSpeed);
  }
  level.Slide(PlayerBox({}), body);
}

}  // namespace

void MovePlayers(View<Body, Aim, const Command, const Health, Abilities> players,
                 Singleton<const Level> level, Singleton<const Clock> clock) {
  const Tick now = clock->tick;
  for (auto [entity, body, aim, command, health, abilities] : players) {
    if (!health.can_act(now)) {
      // A body that has gone over the wall need not fall for ever.
      if (Metres(body.position).z > 2 * kFatalDepth) Move(*level, {}, aim, /*dashing=*/false, body);
      continue;
    }
    aim = command.aim.value_or(aim);
    if (command.dash && now >= abilities.dash) abilities.dash = now + Abilities::kDashCooldown;
    const Tick dash_began = abilities.dash - Abilities::kDashCooldown;
    const bool dashing = now < dash_began + kDashTicks;
    Move(*level, command, aim, dashing, body);
  }
}

void FallToDeath(View<const Health, const Body> players, Singleton<PendingDamage> pending) {
  for (auto [entity, health, body] : players) {
    if (health.alive() && Metres(body.position).z < kFatalDepth) {
      pending->hits.push_back({.victim = entity, .weapon = kFall, .points = Health::kFull});
    }
  }
}

}  // namespace arena
