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

// The first enemy in the ray's way, as the shooter saw them. Only those whose recent bounds it
// touches are rewound, which for most shots is one or none.
Entity Trace(Shot& shot, const Identity& shooter, double seen, const Targets& targets, Past& past) {
  Entity victim;
  for (auto [entity, footprints, identity, replica, body, health] : targets) {
    if (identity.team == shooter.team || !health.alive() || !footprints.bounds ||
        !shot.Reaches(*footprints.bounds))
      continue;
    ++past.rewinds;
    const reel::Sample then = past.frames->At(seen);
    // Someone who has come back since is not to be shot in an earlier life.
    const std::optional<Body> was = Bridge().Read<Body>(then.frame(), replica.id);
    if (was && was->teleports == body.teleports &&
        shot.StopAt(PositionIn(then, replica.id), identity.player))
      victim = entity;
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

void LeaveFootprints(View<Footprints, const Body, const Health> players,
                     Singleton<const Clock> clock) {
  for (auto [entity, footprints, body, health] : players) {
    auto& [boxes, bounds] = footprints;
    boxes[clock->tick % boxes.size()] =
        health.alive() ? std::optional(PlayerBox(Metres(body.position))) : std::nullopt;
    bounds.reset();
    for (const std::optional<Box>& box : boxes) {
      if (box) bounds = box->Around(bounds.value_or(*box));
    }
  }
}

void FireRays(Shooters shooters, Targets targets, Singleton<const Level> level,
              Singleton<const Clock> clock, Singleton<Past> past, Singleton<PendingDamage> pending,
              Events& events) {
  const Tick now = clock->tick;
  for (auto [entity, command, abilities, identity, replica, body, aim, health] : shooters) {
    if (!health.can_act(now)) continue;
    for (const RayWeapon& weapon : kRayWeapons) {
      if (!Fires(command.*weapon.trigger, now, abilities.*weapon.ready, weapon.wait)) continue;
      Shot shot(weapon, identity.player, {Eye(Metres(body.position)), Direction(aim)}, *level);
      const double seen =
          static_cast<double>(now) - static_cast<double>(command.lag.units) / kUnitsPerTick;
      const Entity victim = Trace(shot, identity, seen, targets, *past);
      if (victim != Entity())
        pending->hits.push_back(
            {identity.player, victim, weapon.name, weapon.points, {}, weapon.freeze});
      events.push_back(shot.ToEvent());
    }
  }
}

void LaunchRockets(Shooters shooters, Singleton<const Clock> clock,
                   Spawner<Rocket, Body, Replica> spawner) {
  const Tick now = clock->tick;
  for (auto [entity, command, abilities, identity, replica, body, aim, health] : shooters) {
    if (!health.can_act(now) ||
        !Fires(command.rocket, now, abilities.rocket, Abilities::kRocketWait))
      continue;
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
      if (identity.team != rocket.shooter.team && health.alive())
        clear = std::min(clear, path.Meets(PlayerBox(Metres(target.position))).value_or(clear));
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
