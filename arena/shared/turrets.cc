#include <algorithm>

#include "arena/shared/rules.h"
#include "arena/shared/shot.h"

namespace arena {
namespace {

constexpr int32_t kSlew = kUnitsPerTurn / Ticks(5);  // A tick. A dash outruns it.
constexpr RayWeapon kTurretGun{
    .name = kTurret, .wait = Ticks(0.4), .range = Turret::kRange, .points = 12};

}  // namespace

void PlaceTurrets(World& world) {
  for (EntityId number = 1; const float side : {-1.0F, 1.0F})
    world.Create(Replica{TurretId(number++)}, Turret(), Body{Units({3 * side, 0, 3.5F})},
                 AimAlong({side, 0, -0.4F}));
}

void RunTurrets(View<Turret, Aim, const Body, const Replica> turrets,
                View<const Identity, const Body, const Health> players,
                Singleton<const Level> level, Singleton<const Clock> clock,
                Singleton<PendingDamage> pending, Events& events) {
  if (players.Count() < 2) return;
  for (auto [entity, turret, aim, mount, replica] : turrets) {
    const glm::vec3 muzzle = Metres(mount.position);
    Entity quarry;
    float range = Turret::kRange;
    for (auto [player, identity, body, health] : players) {
      const glm::vec3 chest = Chest(Metres(body.position));
      const float distance = glm::distance(muzzle, chest);
      if (!health.alive() || distance >= range || !level->InSight(muzzle, chest)) continue;
      quarry = player;
      range = distance;
    }
    if (quarry == Entity()) continue;

    const glm::vec3 feet = Metres(players.Find<const Body>(quarry)->position);
    const Aim wanted = AimAlong(Chest(feet) - muzzle);
    aim = Limited({aim.yaw + std::clamp(Turn(aim.yaw, wanted.yaw), -kSlew, kSlew),
                   aim.pitch + std::clamp(wanted.pitch - aim.pitch, -kSlew, kSlew)});
    Shot shot(kTurretGun, "", {muzzle, Direction(aim)}, *level);
    if (!Fires(shot.StopAt(feet, players.Find<const Identity>(quarry)->player), clock->tick,
               turret.ready, kTurretGun.wait))
      continue;
    pending->hits.push_back(
        {.victim = quarry, .weapon = kTurret, .points = kTurretGun.points, .gun = replica.id});
    NameGun(events.emplace_back(shot.ToEvent()), replica.id);
  }
}

}  // namespace arena
