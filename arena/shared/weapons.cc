#include <algorithm>

#include "glm/common.hpp"

#include "arena/shared/level.h"
#include "arena/shared/rules.h"
#include "arena/shared/shot.h"

namespace arena {
namespace {

constexpr float kRocketSpeed = 15 * kTickSeconds;  // Metres a tick.
constexpr Tick kRocketFuse = Ticks(3);
constexpr float kBlastPoints = 75;
constexpr float kBlastPush = 11 * kTickSeconds;

// Returns the first enemy in the shot's way, as the shooter saw them at tick `seen`. Only enemies
// whose recent bounds the shot touches are rewound, which for most shots is one or none.
Entity Trace(Shot& shot, const Identity& shooter, double seen, const Targets& targets,
             FrameHistory& history) {
  Entity victim;
  for (auto [entity, hitboxes, identity, replica, body, health] : targets) {
    if (identity.team == shooter.team || !health.alive()) continue;
    if (!hitboxes.bounds || !shot.Reaches(*hitboxes.bounds)) continue;
    ++history.rewinds;
    const reel::Sample then = history.frames->At(seen);
    // A player who has respawned since must not be shot in an earlier life.
    const std::optional<Body> was = Replicator().Read<Body>(then.frame(), replica.id);
    if (!was || was->teleports != body.teleports) continue;
    const bool hit = shot.StopAt(PositionIn(then, replica.id), identity.player);
    if (hit) victim = entity;
  }
  return victim;
}

void Burst(const Level& level, const Rocket& rocket, glm::vec3 centre,
           const View<const Identity, const Body, const Health>& players, PendingDamage& pending) {
  for (auto [entity, identity, body, health] : players) {
    if (identity.team == rocket.shooter.team && identity.player != rocket.shooter.player) continue;
    const glm::vec3 feet = Metres(body.position);
    const Box box = PlayerBox(feet);
    const float strength =
        1 - glm::distance(centre, glm::clamp(centre, box.low, box.high)) / Rocket::kBlastRadius;
    if (strength <= 0 || !level.InSight(centre, Chest(feet))) continue;
    pending.hits.push_back({.attacker = rocket.shooter.player,
                            .victim = entity,
                            .weapon = kRocket,
                            .points = static_cast<int32_t>(kBlastPoints * strength),
                            .push = Units(Toward(Chest(feet) - centre) * kBlastPush * strength)});
  }
}

}  // namespace

void RecordHitboxes(View<HitboxHistory, const Body, const Health> players,
                    Singleton<const Clock> clock) {
  for (auto [entity, hitboxes, body, health] : players) {
    auto& [boxes, bounds] = hitboxes;
    boxes[clock->tick % boxes.size()] =
        health.alive() ? std::optional(PlayerBox(Metres(body.position))) : std::nullopt;
    bounds.reset();
    for (const std::optional<Box>& box : boxes) {
      if (box) bounds = box->Union(bounds.value_or(*box));
    }
  }
}

void FireRays(Shooters shooters, Targets targets, Singleton<const Level> level,
              Singleton<const Clock> clock, Singleton<FrameHistory> history,
              Singleton<PendingDamage> pending, Events& events) {
  const Tick now = clock->tick;
  for (auto [entity, command, abilities, identity, replica, body, aim, health] : shooters) {
    if (!health.can_act(now)) continue;
    for (const RayWeapon& weapon : kRayWeapons) {
      Tick& ready = abilities.*weapon.ready;
      if (!(command.*weapon.trigger) || now < ready) continue;
      ready = now + weapon.cooldown;
      Shot shot(weapon, identity.player, {Eye(Metres(body.position)), Direction(aim)}, *level);
      const double seen =
          static_cast<double>(now) - static_cast<double>(command.lag.units) / kUnitsPerTick;
      const Entity victim = Trace(shot, identity, seen, targets, *history);
      if (victim != Entity()) {
        pending->hits.push_back({.attacker = identity.player,
                                 .victim = victim,
                                 .weapon = weapon.name,
                                 .points = weapon.points,
                                 .freeze = weapon.freeze});
      }
      events.push_back(shot.ToEvent());
    }
  }
}

void LaunchRockets(Shooters shooters, Singleton<const Clock> clock,
                   Spawner<Rocket, Body, Replica> spawner) {
  const Tick now = clock->tick;
  for (auto [entity, command, abilities, identity, replica, body, aim, health] : shooters) {
    if (!health.can_act(now) || !command.rocket || now < abilities.rocket) continue;
    abilities.rocket = now + Abilities::kRocketCooldown;
    spawner.Create({.shooter = {.player = identity.player, .team = identity.team}, .fired = now},
                   {Units(Eye(Metres(body.position))), Units(Direction(aim) * kRocketSpeed)},
                   {RocketId(replica.id, now)});
  }
}

void FlyRockets(View<Rocket, Body> rockets, View<const Identity, const Body, const Health> players,
                Singleton<const Level> level, Singleton<const Clock> clock,
                Singleton<PendingDamage> pending, Spawner<> spawner) {
  for (auto [entity, rocket, body] : rockets) {
    if (rocket.burst != 0) {
      if (clock->tick >= rocket.burst + Rocket::kBlastTicks) spawner.Destroy(entity);
      continue;
    }
    const Ray path{Metres(body.position), Toward(Metres(body.velocity))};
    float clear = level->DistanceAlong(path);
    for (auto [player, identity, target, health] : players) {
      if (identity.team != rocket.shooter.team && health.alive()) {
        clear = std::min(clear, path.Intersect(PlayerBox(Metres(target.position))).value_or(clear));
      }
    }
    // It bursts a little short, so that the wall that it hits does not hide the blast.
    constexpr float kShort = 0.1F;
    if (clear - kShort > kRocketSpeed && clock->tick < rocket.fired + kRocketFuse) {
      body.position += body.velocity;
      continue;
    }
    body = {.position = Units(path.At(std::clamp(clear - kShort, 0.0F, kRocketSpeed)))};
    rocket.burst = clock->tick;
    Burst(*level, rocket, Metres(body.position), players, *pending);
  }
}

}  // namespace arena
