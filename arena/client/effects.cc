#include <algorithm>

#include "arena/client/systems.h"
#include "arena/shared/shot.h"

namespace arena {
namespace {

constexpr float kTracerTicks = Ticks(0.22);
constexpr float kFlashTicks = Ticks(0.3);
constexpr size_t kFeedLines = 5;

// Falls from 1 at age 0 to 0 at an age of `ticks`. It is also 0 for what has yet to happen.
float Fading(double age, float ticks) {
  return age >= 0 ? std::max(0.0F, 1 - static_cast<float>(age) / ticks) : 0;
}

// A little below and to the right of the eye, or its owner would see the tracer end on.
glm::vec3 Muzzle(glm::vec3 feet, glm::vec3 facing) {
  return Eye(feet) + facing * 0.7F + Toward({facing.y, -facing.x, 0}) * 0.2F -
         glm::vec3(0, 0, 0.17F);
}

// Returns nothing if the shooter is not in this world. A kill cam, for one, lacks a turret that the
// killer could not see.
std::optional<Tracer> TracerOf(const reel::Event& shot, const Players& players,
                               const ViewTimes& times, const Playhead& playhead) {
  const reel::Sample now = playhead.timeline->At(playhead.tick);
  const EntityId turret = TurretOf(shot);
  if (turret != 0) {
    if (now.frame().Find(turret) == nullptr) return std::nullopt;
    const glm::vec3 below = PositionIn(now, turret) - glm::vec3(0, 0, 0.15F);
    return Tracer{.fired = shot.tick, .shooter = turret, .from = below, .to = Shot::EndOf(shot)};
  }
  const Replica* shooter = players.Find<const Replica>(FindPlayer(players, shot.actor));
  if (shooter == nullptr) return std::nullopt;
  // The tracer starts where they stood to fire, which in a true view is not yet where they are
  // seen.
  const reel::Sample& then = shooter->id == times.subject ? times.own.sample : now;
  return Tracer{.fired = shot.tick,
                .shooter = shooter->id,
                .from = Muzzle(PositionIn(then, shooter->id), FacingIn(then, shooter->id)),
                .to = Shot::EndOf(shot),
                .freezes = WeaponOf(shot) == kFreeze};
}

}  // namespace

void PredictShots(View<const LocalPlayer, const Identity, const Replica> local, Players players,
                  Singleton<const Level> level, Events& events) {
  for (auto [entity, player, self, replica] : local) {
    std::erase_if(events, [&, &player = player, &self = self](const reel::Event& event) {
      const bool foreseen = event.type == kShot || (event.type == kHit && player.predicts_hits);
      return event.actor == self.player && foreseen && FindRayWeapon(WeaponOf(event)) != nullptr;
    });
    for (const reel::Event& predicted : player.events) {
      if (predicted.type != kShot) continue;
      const reel::Sample then = player.predicted->At(static_cast<double>(predicted.tick));
      Shot shot(*FindRayWeapon(WeaponOf(predicted)), self.player,
                {Eye(PositionIn(then, replica.id)), FacingIn(then, replica.id)}, *level);
      for (auto [other, identity, unused, pose] : players) {
        if (player.predicts_hits && identity.team != self.team && pose.alive()) {
          shot.StopAt(pose.feet, identity.player);
        }
      }
      reel::Event event = shot.ToEvent();
      event.tick = predicted.tick;
      events.push_back(event);
      event.type = kHit;
      if (!event.target.empty()) events.push_back(std::move(event));
    }
  }
}

void DrawTracers(View<Tracer> tracers, Players players, const Events& events,
                 Singleton<const ViewTimes> times, Singleton<const Playhead> playhead,
                 Spawner<Tracer> spawner) {
  for (const reel::Event& event : events) {
    if (event.type != kShot || playhead->catching_up) continue;
    if (const std::optional<Tracer> tracer = TracerOf(event, players, *times, *playhead)) {
      spawner.Create(*tracer);
    }
  }
  for (auto [entity, tracer] : tracers) {
    const float age = times->Of(tracer.shooter).Since(tracer.fired);
    tracer.brightness = Fading(age, kTracerTicks);
    if (age >= kTracerTicks) spawner.Destroy(entity);
  }
}

void UpdateKillFeed(View<const Identity> players, const Events& events,
                    Singleton<const Playhead> playhead, Singleton<KillFeed> feed) {
  const auto identify = [&](const std::string& player) {
    const Identity* identity = players.Find<const Identity>(FindPlayer(players, player));
    return identity != nullptr ? *identity : Identity{player, player};
  };
  std::vector<KillFeed::Line>& lines = feed->lines;
  for (const reel::Event& event : events) {
    if (event.type != reel::kKill) continue;
    if (lines.size() == kFeedLines) lines.erase(lines.begin());
    lines.push_back({event.tick, event.actor != event.target ? identify(event.actor) : Identity(),
                     identify(event.target), std::string(WeaponOf(event))});
  }
  std::erase_if(lines, [&](const KillFeed::Line& line) { return Expired(*playhead, line.tick); });
}

void UpdateHud(Players players, const Events& events, Singleton<const ViewTimes> times,
               Singleton<const Playhead> playhead, Singleton<HitTimes> hit_times,
               Singleton<HudState> hud) {
  const ViewTimes::Moment& now = times->own;
  const auto is_subject = [&](const std::string& player) {
    const Replica* replica = players.Find<const Replica>(FindPlayer(players, player));
    return replica != nullptr && replica->id == times->subject;
  };
  for (const reel::Event& event : events) {
    if (event.type != kHit || playhead->catching_up) continue;
    if (is_subject(event.target)) {
      hit_times->hurt = now.tick;
    } else if (is_subject(event.actor)) {
      hit_times->hit = now.tick;
    }
  }
  const Abilities abilities =
      Replicator().Read<Abilities>(now.sample.frame(), times->subject).value_or(Abilities());
  const auto cooldown_left = [&](Tick ready, Tick cooldown) {
    return Fading(now.Since(ready - cooldown), static_cast<float>(cooldown));
  };
  const auto flash = [&](std::optional<double> since) {
    return since ? Fading(now.tick - *since, kFlashTicks) : 0;
  };
  const std::optional<IdleTimer> timer =
      Replicator().Read<IdleTimer>(times->others.sample.frame(), times->subject);
  const Tick drops = timer ? timer->drops : 0;
  *hud = {
      .rocket = 1 - cooldown_left(abilities.rocket, Abilities::kRocketCooldown),
      .dash = 1 - cooldown_left(abilities.dash, Abilities::kDashCooldown),
      .freeze = 1 - cooldown_left(abilities.freeze, Abilities::kFreezeCooldown),
      .barrier = 1 - cooldown_left(abilities.barrier, Abilities::kBarrierCooldown),
      .recoil = cooldown_left(abilities.rifle, Abilities::kRifleCooldown),
      .hit = flash(hit_times->hit),
      .hurt = flash(hit_times->hurt),
      .dropped_in = drops != 0 ? -times->others.Since(drops) / static_cast<float>(kTickRate) : 0};
}

}  // namespace arena
