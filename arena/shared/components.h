// The components that Arena replicates, and so records. A timer holds the tick on which it ends and
// not a countdown, so it costs nothing to send or record while it runs.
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
inline constexpr int32_t kUnitsPerTick = 16;  // Lag is counted in these.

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
  glm::ivec3 position{};  // Of the feet, in units of 1/kUnitsPerMetre.
  glm::ivec3 velocity{};  // In those units per tick.
  int32_t teleports = 0;  // Rises with each respawn, so that nothing interpolates across one.
};

struct Aim {
  int32_t yaw = 0;  // Both are in units of 1/kUnitsPerTurn.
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

// The tick on which each ability can next be used.
struct Abilities {
  static constexpr Tick kRifleCooldown = Ticks(0.25);
  static constexpr Tick kRocketCooldown = Ticks(2.5);
  static constexpr Tick kDashCooldown = Ticks(3);
  static constexpr Tick kFreezeCooldown = Ticks(9);
  static constexpr Tick kBarrierCooldown = Ticks(14);

  Tick rifle = 0;
  Tick rocket = 0;
  Tick dash = 0;
  Tick freeze = 0;
  Tick barrier = 0;
};

// A rocket stays for a moment after it bursts. That makes the blast state, which a rollback
// corrects. An event would be shown twice: once as predicted, and again as it happened.
struct Rocket {
  static constexpr Tick kBlastTicks = Ticks(0.5);
  static constexpr float kBlastRadius = 3.5F;

  Identity shooter;  // A copy, since the shooter may leave before it lands.
  Tick fired = 0;
  Tick burst = 0;  // 0 while it flies.
};

// A wall that a player has put up. It stops everyone, and every shot.
struct Barrier {
  static constexpr Tick kTicks = Ticks(5);

  Tick raised = 0;
  bool faces_x = false;
};

// A turret is on neither team, and does nothing while there are fewer than two players.
struct Turret {
  static constexpr float kRange = 8;

  Tick ready = 0;
};

// Tracks whether a player is still at the keyboard. Only `drops` is replicated.
struct IdleTimer {
  static constexpr Tick kTicksUntilWarning = Ticks(60);
  static constexpr Tick kWarningTicks = Ticks(15);

  Tick drops = 0;  // The tick on which the player is dropped, or 0 until they have been warned.
  Tick last_active = 0;
  // These are from the tick before.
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

// The team scores, on an entity of their own. A team scores whenever an enemy dies, by any cause.
struct Standings {
  static constexpr EntityId kId = 0;

  int32_t red = 0;
  int32_t blue = 0;

  bool operator==(const Standings&) const = default;
};

// An entity's id is made of a tick, a barrier bit and the owner's id, from the high bits down, so
// that a client can predict it. A player's id is the owner's part alone.
inline constexpr EntityId kIdOwnerMask = 0xFFFF;
inline constexpr EntityId kIdBarrierBit = 1 << 16;
inline constexpr int kIdTickShift = 17;

constexpr EntityId RocketId(EntityId shooter, Tick fired) {
  return (static_cast<EntityId>(fired) << kIdTickShift) | shooter;
}
constexpr EntityId BarrierId(EntityId owner, Tick raised) {
  return RocketId(owner, raised) | kIdBarrierBit;
}
constexpr EntityId TurretId(EntityId number) { return number << kIdTickShift; }
constexpr EntityId OwnerOf(EntityId id) { return id & kIdOwnerMask; }
constexpr bool IsBarrier(EntityId id) { return (id & kIdBarrierBit) != 0; }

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
// A turret's events have no actor, and hold the turret's id instead. For any other event, the id is
// 0.
void SetTurret(reel::Event& event, EntityId turret);
EntityId TurretOf(const reel::Event& event);

const reel::engine::Replicator& Replicator();
reel::MatchHeader Header(std::string match);

}  // namespace arena
