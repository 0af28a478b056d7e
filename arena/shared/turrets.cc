#include <algorithm>

#include "arena/shared/rules.h"
#include "arena/shared/shot.h"

namespace arena {
namespace {

constexpr int32_t kTurretTurnRate = kUnitsPerTurn / Ticks(5);  // Per tick. A dash outruns it.
constexpr RayWeapon kTurretGun{
    .name = kTurret, .cooldown = Ticks(0.4), .range = Turret::kRange, .points = 12};

// Returns the nearest living player who is in range and in sight, or Entity() if there is none.
Entity ChooseTurretTarget(const View<const Identity, const Body, const Health>& players,
                          const Level& level, glm::vec3 muzzle) {
  Entity nearest;
  float range = Turret::kRange;
  for (auto [player, identity, body, health] : players) {
    const glm::vec3 chest = Chest(Metres(body.position));
    const float distance = glm::distance(muzzle, chest);
    if (!health.alive() || distance >= range || !level.InSight(muzzle, chest)) continue;
    nearest = player;
    range = distance;
  }
  return nearest;
}

}  // namespace

void PlaceTurrets(World& world) {
  EntityId number = 1;
  for (const float side : {-1.0F, 1.0F}) {
    world.Create(Replica{TurretId(number)}, Turret(), Body{Units({3 * side, 0, 3.5F})},
                 AimAlong({side, 0, -0.4F}));
    ++number;
  }
}

void RunTurrets(View<Turret, Aim, const Body, const Replica> turrets,
                View<const Identity, const Body, const Health> players,
                Singleton<const Level> level, Singleton<const Clock> clock,
                Singleton<PendingDamage> pending, Events& events) {
  if (players.Count() < 2) return;
  for (auto [entity, turret, aim, mount, replica] : turrets) {
    const glm::vec3 muzzle = Metres(mount.position);
    const Entity target = ChooseTurretTarget(players, *level, muzzle);
    if (target == Entity()) continue;

    const glm::vec3 feet = Metres(players.Find<const Body>(target)->position);
    const Aim wanted = AimAlong(Chest(feet) - muzzle);
    aim = ClampAim(
        {aim.yaw + std::clamp(Turn(aim.yaw, wanted.yaw), -kTurretTurnRate, kTurretTurnRate),
         aim.pitch + std::clamp(wanted.pitch - aim.pitch, -kTurretTurnRate, kTurretTurnRate)});
    Shot shot(kTurretGun, "", {muzzle, Direction(aim)}, *level);
    const bool on_target = shot.StopAt(feet, players.Find<const Identity>(target)->player);
    if (!on_target || clock->tick < turret.ready) continue;
    turret.ready = clock->tick + kTurretGun.cooldown;
    pending->hits.push_back(
        {.victim = target, .weapon = kTurret, .points = kTurretGun.points, .turret = replica.id});
    events.push_back(shot.ToEvent());
    SetTurret(events.back(), replica.id);
  }
}

}  // namespace arena
