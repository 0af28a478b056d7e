#include "arena/server/rules.h"

#include <algorithm>
#include <utility>

#include "arena/shared/geometry.h"

namespace arena {
namespace {

constexpr int32_t kFullHealth = 100;
constexpr int32_t kRifleDamage = 25;
constexpr int32_t kRifleCooldown = Ticks(0.3);
constexpr int32_t kRespawnDelay = Ticks(10.5);
constexpr float kRunSpeed = 5.5F * kTickSeconds;  // Metres a tick.

// Slides along whatever is in the way, one axis at a time.
void Move(const Command& command, Body& body) {
  const glm::vec3 forward = Direction(static_cast<float>(command.aim.yaw), 0);
  const glm::vec3 left(-forward.y, forward.x, 0);
  const glm::vec3 wish = (forward * command.move.x + left * command.move.y) /
                         std::max(1.0F, glm::length(command.move));
  body.velocity += (Units(wish * kRunSpeed) - body.velocity) / 4;
  for (int axis = 0; axis < 2; ++axis) {
    glm::ivec3 moved = body.position;
    moved[axis] += body.velocity[axis];
    if (CanStand(Metres(moved))) {
      body.position = moved;
    } else {
      body.velocity[axis] = 0;
    }
  }
}

}  // namespace

void RespawnPlayers(View<Respawn, Health, Body, Aim, const Identity> players,
                    Singleton<Dice> dice) {
  for (auto [entity, respawn, health, body, aim, identity] : players) {
    if (health.alive() || --respawn.countdown > 0) continue;
    const float side = identity.team == "red" ? -1 : 1;
    const glm::vec3 feet{side * dice->Between(15.5F, 19), dice->Between(-18, 18), 0};
    body = {.position = Units(feet), .teleports = body.teleports + 1};
    aim = AimAlong(-feet);
    health.points = kFullHealth;
  }
}

void MovePlayers(View<Body, Aim, const Command, const Health> players) {
  for (auto [entity, body, aim, command, health] : players) {
    if (!health.alive()) {
      body.velocity = {};
      continue;
    }
    aim = command.aim;
    Move(command, body);
  }
}

void FireRifles(
    View<Rifle, const Command, const Identity, const Body, const Aim, const Health> players,
    Singleton<PendingDamage> pending, Events& events) {
  for (auto [shooter, rifle, command, identity, body, aim, health] : players) {
    rifle.cooldown = std::max(0, rifle.cooldown - 1);
    if (!health.alive() || !command.fire || rifle.cooldown > 0) continue;
    rifle.cooldown = kRifleCooldown;

    const Ray ray{Eye(Metres(body.position)),
                  Direction(static_cast<float>(aim.yaw), static_cast<float>(aim.pitch))};
    float distance = DistanceToLevel(ray);
    Entity hit;
    for (const auto& row : players) {
      if (std::get<const Identity&>(row).team == identity.team ||
          !std::get<const Health&>(row).alive())
        continue;
      const std::optional<float> meets =
          ray.Meets(PlayerBox(Metres(std::get<const Body&>(row).position)));
      if (!meets || *meets >= distance) continue;
      distance = *meets;
      hit = std::get<Entity>(row);
    }

    const Identity* victim = players.Find<const Identity>(hit);
    if (victim != nullptr) pending->hits.push_back({shooter, hit, kRifleDamage});
    const glm::ivec3 end = Units(ray.At(distance));
    events.push_back({.type = std::string(kShot),
                      .actor = identity.player,
                      .target = victim != nullptr ? victim->player : "",
                      .data = {{"x", end.x}, {"y", end.y}, {"z", end.z}}});
  }
}

void ResolveDamage(View<Health, Score, Respawn, const Identity> players,
                   Singleton<PendingDamage> pending, Events& events) {
  for (const Damage& hit : std::exchange(pending->hits, {})) {
    Health& health = *players.Find<Health>(hit.victim);
    if (!health.alive()) continue;
    health.points = std::max(0, health.points - hit.points);
    if (health.alive()) continue;
    players.Find<Respawn>(hit.victim)->countdown = kRespawnDelay;
    ++players.Find<Score>(hit.victim)->deaths;
    ++players.Find<Score>(hit.attacker)->kills;
    events.push_back({.type = std::string(reel::kKill),
                      .actor = players.Find<const Identity>(hit.attacker)->player,
                      .target = players.Find<const Identity>(hit.victim)->player,
                      .data = {{"weapon", "rifle"}}});
  }
}

}  // namespace arena
