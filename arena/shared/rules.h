// The systems by which Arena is played. The server runs them over everyone. A client runs the same
// list over its own player and rockets alone, and that is its prediction.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "arena/shared/command.h"
#include "arena/shared/level.h"
#include "reel/timeline.h"

namespace arena {

// Long enough for a kill cam to play out. Someone who skips theirs can ask to come back sooner.
inline constexpr Tick kMaxRespawnDelay = Ticks(11);
inline constexpr Tick kMinRespawnDelay = Ticks(2);

inline constexpr int kMaxSeats = 24;

// Before each tick, the Clock must be set, and each player given a Command.
std::span<const System> Rules();
// Puts a player at their next spawn point, with full health.
void Spawn(const Identity& identity, EntityId id, Body& body, Aim& aim, Health& health);

// Only on the server: the box that a player has filled on each of the last ticks.
struct HitboxHistory {
  std::array<std::optional<Box>, reel::engine::kMaxRewind + 1> boxes;
  std::optional<Box> bounds;  // The smallest box that holds them all.
};

// The singletons.

struct Clock {
  Tick tick = 0;
};

// Only on the server: the frames before this tick.
struct FrameHistory {
  const reel::Timeline* frames = nullptr;
  int64_t rewinds = 0;  // How many times a target has had to be looked up in them.
};

struct Hit {
  std::string attacker;  // A player's id, or empty.
  Entity victim;
  std::string_view weapon;
  int32_t points = 0;
  glm::ivec3 push{};
  Tick freeze = 0;
  EntityId turret = 0;  // The turret that fired, or 0.
};

struct PendingDamage {
  std::vector<Hit> hits;
};

// In movement.cc.

// Client and server both move a player by this, and by nothing else.
void MovePlayers(View<Body, Aim, const Command, const Health, Abilities> players,
                 Singleton<const Level> level, Singleton<const Clock> clock);
void FallToDeath(View<const Health, const Body> players, Singleton<PendingDamage> pending);

// In weapons.cc. They queue damage and do not deal it, so two players can kill each other at once.

using Shooters = View<const Command, Abilities, const Identity, const Replica, const Body,
                      const Aim, const Health>;
using Targets = View<const HitboxHistory, const Identity, const Replica, const Body, const Health>;

void RecordHitboxes(View<HitboxHistory, const Body, const Health> players,
                    Singleton<const Clock> clock);
void FireRays(Shooters shooters, Targets targets, Singleton<const Level> level,
              Singleton<const Clock> clock, Singleton<FrameHistory> history,
              Singleton<PendingDamage> pending, Events& events);
void LaunchRockets(Shooters shooters, Singleton<const Clock> clock,
                   Spawner<Rocket, Body, Replica> spawner);
void FlyRockets(View<Rocket, Body> rockets, View<const Identity, const Body, const Health> players,
                Singleton<const Level> level, Singleton<const Clock> clock,
                Singleton<PendingDamage> pending, Spawner<> spawner);

// In barriers.cc.

void RaiseBarriers(Shooters players, View<const Barrier> barriers, Singleton<const Clock> clock,
                   Spawner<Barrier, Body, Replica> spawner);
void AddBarriersToLevel(View<const Barrier, const Body> barriers, Singleton<Level> level);

// In turrets.cc.

void PlaceTurrets(World& world);
void RunTurrets(View<Turret, Aim, const Body, const Replica> turrets,
                View<const Identity, const Body, const Health> players,
                Singleton<const Level> level, Singleton<const Clock> clock,
                Singleton<PendingDamage> pending, Events& events);

// In idle.cc.

// Warns idle players, and says when to drop them, from their input and their score alone.
void UpdateIdleTimers(View<IdleTimer, const Command, const Score> players,
                      Singleton<const Clock> clock);

// In rules.cc.

// Applies the hits that were queued this tick, so that damage has one call site.
void ResolveDamage(View<Health, Body, const Identity> players, Singleton<const Clock> clock,
                   Singleton<PendingDamage> pending, Events& events);
void KeepScore(View<Score, const Identity> players, View<Standings> match, const Events& events);
void RespawnPlayers(View<Health, Body, Aim, const Command, const Identity, const Replica> players,
                    Singleton<const Clock> clock);

}  // namespace arena
