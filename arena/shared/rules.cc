#include "arena/shared/rules.h"

#include <algorithm>

#include "arena/shared/random.h"

namespace arena {

std::span<const System> Rules() {
  static const std::array systems = {
      System::Of<AddBarriersToLevel>("level"),  System::Of<MovePlayers>("move"),
      System::Of<FallToDeath>("falls"),         System::Of<FireRays>("rays"),
      System::Of<LaunchRockets>("launch"),      System::Of<RaiseBarriers>("barriers"),
      System::Of<FlyRockets>("rockets"),        System::Of<RunTurrets>("turrets"),
      System::Of<ResolveDamage>("damage"),      System::Of<KeepScore>("score"),
      System::Of<RespawnPlayers>("respawn"),    System::Of<RecordHitboxes>("bounds"),
      System::Of<UpdateIdleTimers>("presence"),
  };
  return systems;
}

// The place depends only on the player and the number of their life, so a client can predict it.
void Spawn(const Identity& identity, EntityId id, Body& body, Aim& aim, Health& health) {
  Random random((id << 32) | static_cast<uint32_t>(body.teleports));
  const float side = identity.team == kRed ? -1 : 1;
  const glm::vec3 feet{side * random.Between(15.5F, 19), random.Between(-17, 17), 0};
  body = {.position = Units(feet), .teleports = body.teleports + 1};
  aim = AimAlong(-feet);
  health = {.points = Health::kFull};
}

void ResolveDamage(View<Health, Body, const Identity> players, Singleton<const Clock> clock,
                   Singleton<PendingDamage> pending, Events& events) {
  for (const Hit& hit : pending->hits) {
    Health& health = *players.Find<Health>(hit.victim);
    if (!health.alive()) continue;
    players.Find<Body>(hit.victim)->velocity += hit.push;
    health.points = std::max(0, health.points - hit.points);
    if (hit.freeze > 0) health.thaws = clock->tick + hit.freeze;
    const auto emit = [&](std::string_view type) {
      events.push_back({.type = std::string(type),
                        .actor = hit.attacker,
                        .target = players.Find<const Identity>(hit.victim)->player,
                        .data = {{"weapon", std::string(hit.weapon)}}});
      SetTurret(events.back(), hit.turret);
    };
    emit(kHit);
    if (health.alive()) continue;
    health.died = clock->tick;
    emit(reel::kKill);
  }
  pending->hits.clear();
}

void KeepScore(View<Score, const Identity> players, View<Standings> match, const Events& events) {
  for (const reel::Event& event : events) {
    if (event.type != reel::kKill) continue;
    for (auto [entity, score, identity] : players) {
      if (identity.player == event.target) {
        ++score.deaths;
        for (auto [only, standings] : match) {
          int32_t& enemy_score = identity.team == kRed ? standings.blue : standings.red;
          ++enemy_score;
        }
      } else if (identity.player == event.actor) {
        ++score.kills;
      }
    }
  }
}

void RespawnPlayers(View<Health, Body, Aim, const Command, const Identity, const Replica> players,
                    Singleton<const Clock> clock) {
  for (auto [entity, health, body, aim, command, identity, replica] : players) {
    if (health.alive()) continue;
    const Tick delay = command.jump ? kMinRespawnDelay : kMaxRespawnDelay;
    if (clock->tick >= health.died + delay) Spawn(identity, replica.id, body, aim, health);
  }
}

}  // namespace arena
