// What Arena replicates, and so what it records. Whatever waits for something holds the tick on
// which the wait ends, and not a countdown, so it costs nothing while it waits.
#pragma once

#include <cstdint>
#include <string>

#include "glm/ext/vector_int3.hpp"

#include "engine/frame_clock.h"
#include "engine/replicator.h"
#include "engine/system.h"

namespace arena {

using reel::EntityId;
using reel::Tick;
using reel::engine::Entity;
using reel::engine::Events;
using reel::engine::Replica;
using reel::engine::Singleton;
using reel::engine::Spawner;
using reel::engine::System;
using reel::engine::Time;
using reel::engine::View;
using reel::engine::World;

inline constexpr double kTickRate = reel::engine::FramesIn(std::chrono::seconds(1));
inline constexpr double kTickSeconds = 1 / kTickRate;
inline constexpr float kUnitsPerMetre = 1024;
inline constexpr int32_t kUnitsPerTurn = 65536;
inline constexpr int32_t kUnitsPerTick = 16;  // Of lag.

constexpr int32_t Ticks(double seconds) { return static_cast<int32_t>(seconds * kTickRate); }

inline constexpr std::string_view kRed = "red";
inline constexpr std::string_view kBlue = "blue";

struct Identity {
  std::string player;
  std::string name;
  std::string team;

  bool operator==(const Identity&) const = default;
};

struct Body {
  glm::ivec3 position{};  // Of the feet, in units.
  glm::ivec3 velocity{};  // In units a tick.
  int32_t teleports = 0;
};

struct Aim {
  int32_t yaw = 0;  // In units of a turn.
  int32_t pitch = 0;

  bool operator==(const Aim&) const = default;
};

struct Health {
  static constexpr int32_t kFull = 100;

  int32_t points = 0;
  Tick died = 0;
  Tick thaws = 0;

  bool alive() const { return points > 0; }
  bool frozen(Tick now) const { return alive() && now < thaws; }
  bool can_act(Tick now) const { return alive() && now >= thaws; }
};

// When each can next be used.
struct Abilities {
  static constexpr Tick kRifleWait = Ticks(0.25);
  static constexpr Tick kRocketWait = Ticks(2.5);
  static constexpr Tick kDashWait = Ticks(3);
  static constexpr Tick kFreezeWait = Ticks(9);
  static constexpr Tick kBarrierWait = Ticks(14);

  Tick rifle = 0;
  Tick rocket = 0;
  Tick dash = 0;
  Tick freeze = 0;
  Tick barrier = 0;
};

// It stays for a moment after it bursts, so the blast is state, which a rollback corrects, and not
// an event, which would be shown once as predicted and again as it happened.
struct Rocket {
  static constexpr Tick kBlastTicks = Ticks(0.5);
  static constexpr float kBlastRadius = 3.5F;

  Identity shooter;  // Who may have left by the time that it lands.
  Tick fired = 0;
  Tick burst = 0;  // 0 while it flies.
};

// A wall that a player has put up. It stops everyone, and every shot.
struct Barrier {
  static constexpr Tick kTicks = Ticks(5);

  Tick raised = 0;
  bool faces_x = false;
};

// It is on no one's side, and sleeps unless there are two players to make a fight.
struct Turret {
  static constexpr float kRange = 8;

  Tick ready = 0;
};

// Whether a player is still there.
struct Presence {
  static constexpr Tick kPatience = Ticks(60);
  static constexpr Tick kNotice = Ticks(15);

  Tick drops = 0;  // 0 until they have been warned. The rest is the server's own.
  Tick active = 0;
  uint64_t keys = 0;
  Aim aim;
  bool turned = false;
  int32_t kills = 0;
};

// How far the server rewinds the others when this player shoots.
struct Lag {
  int32_t units = 0;
};

struct Score {
  int32_t kills = 0;
  int32_t deaths = 0;

  bool operator==(const Score&) const = default;
};

// On one entity of its own. A team scores when the other's players die, however they do.
struct Standings {
  static constexpr EntityId kId = 0;

  int32_t red = 0;
  int32_t blue = 0;

  bool operator==(const Standings&) const = default;
};

// An id is made of a tick, a kind and an owner, so that a client can predict it. A player's is the
// owner alone.
constexpr EntityId RocketId(EntityId shooter, Tick fired) {
  return static_cast<EntityId>(fired) << 17 | shooter;
}
constexpr EntityId BarrierId(EntityId owner, Tick raised) {
  return RocketId(owner, raised) | 1 << 16;
}
constexpr EntityId TurretId(EntityId number) { return number << 17; }
constexpr EntityId OwnerOf(EntityId id) { return id & 0xFFFF; }
constexpr bool IsBarrier(EntityId id) { return (id & 1 << 16) != 0; }

// Besides kills there are two events, which are not indexed. All three name their weapon.
// A ray from the actor's eye to x, y, z in units.
inline constexpr std::string_view kShot = "shot";
// The actor hurt or froze the target.
inline constexpr std::string_view kHit = "hit";

inline constexpr std::string_view kRifle = "rifle";
inline constexpr std::string_view kRocket = "rocket";
inline constexpr std::string_view kFreeze = "freeze";
inline constexpr std::string_view kFall = "fall";
inline constexpr std::string_view kTurret = "turret";

// The clip that the server shares with everyone at the end.
inline constexpr const char* kPlayOfTheMatch = "play of the match";

std::string_view WeaponOf(const reel::Event& event);
// A turret's events have no actor, and name the turret. Other events give 0.
void NameGun(reel::Event& event, EntityId turret);
EntityId GunOf(const reel::Event& event);

const reel::engine::Bridge& Bridge();
reel::MatchHeader Header(std::string match);

}  // namespace arena
