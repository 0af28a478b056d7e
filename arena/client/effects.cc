#include <algorithm>

#include "arena/client/systems.h"
#include "arena/shared/shot.h"

namespace arena {
namespace {

constexpr float kTracerTicks = Ticks(0.22);
constexpr float kFlashTicks = Ticks(0.3);
constexpr size_t kFeedLines = 5;

// From 1 when it is new to 0 when it is this old, and 0 before it has happened.
float Fading(double age, float ticks) {
  return age >= 0 ? std::max(0.0F, 1 - static_cast<float>(age) / ticks) : 0;
}

// A little below and to the right of the eye, or its owner would see the tracer end on.
glm::vec3 Muzzle(glm::vec3 feet, glm::vec3 facing) {
  return Eye(feet) + facing * 0.7F + Toward({facing.y, -facing.x, 0}) * 0.2F -
         glm::vec3(0, 0, 0.17F);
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
        if (player.predicts_hits && identity.team != self.team && pose.alive())
          shot.StopAt(pose.feet, identity.player);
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
                 Singleton<const Sight> sight, Singleton<const Playhead> playhead,
                 Spawner<Tracer> spawner) {
  for (const reel::Event& event : events) {
    if (event.type != kShot || playhead->catching_up) continue;
    if (const EntityId gun = GunOf(event); gun != 0) {
      // A kill cam lacks a turret that the killer could not see.
      if (playhead->timeline->At(playhead->tick).frame().Find(gun) == nullptr) continue;
      const glm::vec3 below =
          PositionIn(playhead->timeline->At(playhead->tick), gun) - glm::vec3(0, 0, 0.15F);
      spawner.Create({event.tick, gun, below, Shot::EndOf(event)});
      continue;
    }
    const Replica* shooter = players.Find<const Replica>(FindPlayer(players, event.actor));
    if (shooter == nullptr) continue;
    // Where they stood to fire, which in a true view is not yet where they are seen.
    const reel::Sample then =
        shooter->id == sight->subject ? sight->own.sample : playhead->timeline->At(playhead->tick);
    spawner.Create({event.tick, shooter->id,
                    Muzzle(PositionIn(then, shooter->id), FacingIn(then, shooter->id)),
                    Shot::EndOf(event), WeaponOf(event) == kFreeze});
  }
  for (auto [entity, tracer] : tracers) {
    const float age = sight->Of(tracer.shooter).Since(tracer.fired);
    tracer.brightness = Fading(age, kTracerTicks);
    if (age >= kTracerTicks) spawner.Destroy(entity);
  }
}

void ListKills(View<const Identity> players, const Events& events,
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

void FillVisor(Players players, const Events& events, Singleton<const Sight> sight,
               Singleton<const Playhead> playhead, Singleton<Flashes> flashes,
               Singleton<Visor> visor) {
  const Sight::Moment& now = sight->own;
  const auto is_subject = [&](const std::string& player) {
    const Replica* replica = players.Find<const Replica>(FindPlayer(players, player));
    return replica != nullptr && replica->id == sight->subject;
  };
  for (const reel::Event& event : events) {
    if (event.type != kHit || playhead->catching_up) continue;
    if (is_subject(event.target)) {
      flashes->hurt = now.tick;
    } else if (is_subject(event.actor)) {
      flashes->hit = now.tick;
    }
  }
  const Abilities abilities =
      Bridge().Read<Abilities>(now.sample.frame(), sight->subject).value_or(Abilities());
  const auto waiting = [&](Tick ready, Tick wait) {
    return Fading(now.Since(ready - wait), static_cast<float>(wait));
  };
  const auto flash = [&](std::optional<double> since) {
    return since ? Fading(now.tick - *since, kFlashTicks) : 0;
  };
  const Tick drops = Bridge()
                         .Read<Presence>(sight->others.sample.frame(), sight->subject)
                         .value_or(Presence())
                         .drops;
  *visor = {
      .rocket = 1 - waiting(abilities.rocket, Abilities::kRocketWait),
      .dash = 1 - waiting(abilities.dash, Abilities::kDashWait),
      .freeze = 1 - waiting(abilities.freeze, Abilities::kFreezeWait),
      .barrier = 1 - waiting(abilities.barrier, Abilities::kBarrierWait),
      .recoil = waiting(abilities.rifle, Abilities::kRifleWait),
      .hit = flash(flashes->hit),
      .hurt = flash(flashes->hurt),
      .dropped_in = drops != 0 ? -sight->others.Since(drops) / static_cast<float>(kTickRate) : 0};
}

}  // namespace arena
