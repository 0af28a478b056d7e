// What the Quake III engine, OpenArena's game module and its client agree on: the layout of the
// state that goes over the network, and the meaning of its numbers.
#pragma once

#include <array>
#include <cstdint>

namespace reel::quake3 {

inline constexpr int kMaxClients = 64;  // A client's entity has the client's number.
inline constexpr int kEntityNumberBits = 10;
inline constexpr int kWorldEntity = 1022;  // Ordinary entities have lower numbers.
inline constexpr int kNoEntity = 1023;
inline constexpr int kMaxSnapshotEntities = 256;

struct Vector {
  float x, y, z;  // As angles, they are pitch, yaw and roll.
};

// How a position or a direction changes with time. The client works it out between snapshots.
struct Trajectory {
  int32_t type, time, duration;
  Vector base, delta;
};

struct EntityState {
  int32_t number, type, flags;
  Trajectory position, direction;
  int32_t time, time2;
  Vector origin, origin2, angles, angles2;
  int32_t other_entity, other_entity2, ground_entity;
  int32_t light, loop_sound, model, model2, client, frame, solid, event, event_parameter;
  int32_t powerups, weapon, legs_animation, torso_animation, generic;
};
static_assert(sizeof(EntityState) == 52 * sizeof(int32_t));

using Counters = std::array<int32_t, 16>;

// What only a player's own client is sent, such as their health and ammunition.
struct PlayerState {
  int32_t command_time, move_type, bob_cycle, move_flags, move_time;
  Vector origin, velocity;
  int32_t weapon_time, gravity, speed, delta_pitch, delta_yaw, delta_roll, ground_entity;
  int32_t legs_timer, legs_animation, torso_timer, torso_animation, move_direction;
  Vector grapple_point;
  int32_t flags, event_sequence, event0, event1, event_parameter0, event_parameter1;
  int32_t external_event, external_event_parameter, external_event_time;
  int32_t client, weapon, weapon_state;
  Vector view;
  int32_t view_height, damage_event, damage_yaw, damage_pitch, damage_count;
  Counters stats;
  Counters persistent;  // These outlast a death.
  Counters powerups;    // When each one runs out.
  Counters ammo;
  int32_t generic, loop_sound, jump_pad;
  int32_t ping;  // This and the rest stay on the server.
  std::array<int32_t, 3> bookkeeping;
};
static_assert(sizeof(PlayerState) == 117 * sizeof(int32_t));

inline Vector EyeOf(const PlayerState& state) {
  return {state.origin.x, state.origin.y, state.origin.z + static_cast<float>(state.view_height)};
}

namespace entity_type {
inline constexpr int kPlayer = 1;  // Or a corpse.
inline constexpr int kPortal = 6;
inline constexpr int kSpeaker = 7;
inline constexpr int kInvisible = 10;
// An entity that is only an event has this type plus the event's number.
inline constexpr int kEvent = 13;
inline constexpr int kGlobalSound = kEvent + 46;   // Such as that of a killing spree.
inline constexpr int kAnnouncement = kEvent + 47;  // Such as "red flag returned".
inline constexpr int kBulletHitFlesh = kEvent + 48;
inline constexpr int kObituary = kEvent + 60;
}  // namespace entity_type

inline constexpr int kTeleportFlag = 0x4;  // In `flags`. It flips at each teleport or respawn.

// Which clients the engine sends an entity to. With none of these, it is all who might see it.
namespace send_flag {
inline constexpr int kNobody = 0x1;
inline constexpr int kMask = 0x2;        // Only those whose bits are set in `addressee`.
inline constexpr int kBroadcast = 0x20;  // Wherever they are.
inline constexpr int kPortal = 0x40;     // Whoever sees it also sees from its `origin2`.
inline constexpr int kOnly = 0x100;      // Only the addressee.
inline constexpr int kExcept = 0x800;    // All but the addressee.
}  // namespace send_flag

// The engine stops with an error if it has to look up a higher client number in a mask.
inline constexpr int kMaskClients = 32;

namespace move_type {
inline constexpr int kSpectator = 2;
inline constexpr int kDead = 3;
inline constexpr int kIntermission = 5;
}  // namespace move_type

// In `move_flags`: the state is that of another player, whom this client is following.
inline constexpr int kFollowFlag = 0x1000;

// Indexes of PlayerState's counters.
inline constexpr int kHealthStat = 0;
namespace persistent {
inline constexpr int kScore = 0;
inline constexpr int kRank = 2;
inline constexpr int kSpawnCount = 4;
inline constexpr int kAttacker = 6;  // The client who last hurt the player.
inline constexpr int kImpressive = 9;
inline constexpr int kExcellent = 10;
inline constexpr int kDefend = 11;
inline constexpr int kAssist = 12;
inline constexpr int kGauntlet = 13;
inline constexpr int kCaptures = 14;
}  // namespace persistent
inline constexpr int kRedFlagPowerup = 7;  // The blue flag and the neutral one come next.

// Config strings are numbered texts, of which every client has a copy.
namespace config {
inline constexpr int kServerInfo = 0;
inline constexpr int kSystemInfo = 1;
inline constexpr int kWarmup = 5;
inline constexpr int kRedScore = 6;
inline constexpr int kBlueScore = 7;
inline constexpr int kFirstVote = 8;
inline constexpr int kLastVote = 19;
inline constexpr int kGameVersion = 20;
inline constexpr int kPlayers = 544;  // Plus a client's number: their name, team and model.
inline constexpr int kCount = 1024;

constexpr bool IsPlayer(int index) { return index >= kPlayers && index < kPlayers + kMaxClients; }
}  // namespace config

}  // namespace reel::quake3
