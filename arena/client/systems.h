// The systems that a client's live world and its replay world both run.
//
// Both show two moments at once. A player sees their own body and rockets ahead, by prediction, and
// everyone else behind, by interpolation. A kill cam's true view is the same pair of moments, taken
// from the recording. So the first systems choose the two, and the rest need not ask why.
#pragma once

#include <span>

#include "arena/client/scene.h"
#include "engine/client_world.h"

namespace arena {

using reel::engine::Budget;
using reel::engine::Playhead;

std::span<const System> ClientSystems();

// No system remembers anything for longer, so two worlds that have run this long agree.
inline constexpr double kLongestEffectSeconds = 4;

inline bool Expired(const Playhead& playhead, Tick since) {
  return playhead.tick - static_cast<double>(since) >= Ticks(kLongestEffectSeconds);
}

// On the entity that this client controls. No entity in a replay world has one.
struct LocalPlayer {
  const reel::Timeline* predicted = nullptr;
  double tick = 0;
  Aim aim;  // It has turned since the last command, on a display that is faster than the ticks.
  Events events;  // Predicted since the last step.
  bool predicts_hits = true;
};

// The singleton that holds the two moments. It is valid only while the systems run.
struct ViewTimes {
  struct Moment {
    Moment() = default;
    Moment(const reel::Timeline& timeline, double when);

    // Past the timeline's end, a body goes on as it was going, for a short while.
    glm::vec3 PositionOf(EntityId id, const Body& body) const;
    float Since(Tick then) const { return static_cast<float>(tick - static_cast<double>(then)); }

    reel::Sample sample;
    double tick = 0;
    float overrun = 0;  // By how many ticks to extrapolate past the timeline's end.
  };

  const Moment& Of(EntityId id) const { return OwnerOf(id) == subject ? own : others; }

  EntityId subject = 0;  // The player whose view this is, or 0.
  Moment own;            // For the subject, and the subject's rockets and barriers.
  Moment others;
};

using Players = View<const Identity, const Replica, const Pose>;

// The entity of the player with this id, in a view that has identities.
template <class... Rest>
Entity FindPlayer(const View<const Identity, Rest...>& players, std::string_view player) {
  for (const auto& row : players) {
    if (std::get<const Identity&>(row).player == player) return std::get<Entity>(row);
  }
  return {};
}

// In poses.cc.

void ChooseViewTimes(View<const Identity, const Replica> players,
                     Singleton<const Viewpoint> viewpoint, Singleton<const Playhead> playhead,
                     Singleton<ViewTimes> times);
void UsePredictedTime(View<const LocalPlayer, const Replica> local, Singleton<ViewTimes> times);

// The budget's frame on which a player was last posed.
struct Posed {
  int64_t frame = 0;
};

// The subject is posed first, outside the budget. The rest take turns if the budget runs short.
void PosePlayers(View<const Identity, const Replica> players, View<const Posed> posed,
                 Singleton<const ViewTimes> times, Singleton<Budget> budget,
                 Spawner<Pose, Posed> poses);
void ApplyLocalAim(View<const LocalPlayer, Pose> local);
void PoseRockets(Singleton<const ViewTimes> times, Singleton<RocketPoses> rockets);
void PoseBarriers(Singleton<const ViewTimes> times, Singleton<Level> level);
void PoseTurrets(Singleton<const ViewTimes> times, Singleton<TurretPoses> turrets);
void PlaceCamera(Players players, Singleton<const Viewpoint> viewpoint,
                 Singleton<const TurretPoses> turrets, Singleton<Camera> camera);

// In effects.cc.

// Puts the local player's predicted shots, and their likely hits, in place of the server's.
void PredictShots(View<const LocalPlayer, const Identity, const Replica> local, Players players,
                  Singleton<const Level> level, Events& events);
void DrawTracers(View<Tracer> tracers, Players players, const Events& events,
                 Singleton<const ViewTimes> times, Singleton<const Playhead> playhead,
                 Spawner<Tracer> spawner);
void UpdateKillFeed(View<const Identity> players, const Events& events,
                    Singleton<const Playhead> playhead, Singleton<KillFeed> feed);

// When the subject last hit someone, and was last hit.
struct HitTimes {
  std::optional<double> hit;
  std::optional<double> hurt;
};

void UpdateHud(Players players, const Events& events, Singleton<const ViewTimes> times,
               Singleton<const Playhead> playhead, Singleton<HitTimes> hit_times,
               Singleton<HudState> hud);

// In impacts.cc. Other systems only queue impacts, so that one system makes decals and debris.

struct ImpactQueue {
  static constexpr int kMaxPerFrame = 4;

  std::vector<Impact> waiting;
};

// On a rocket whose blast has been queued.
struct BlastQueued {};

void QueueBulletImpacts(const Events& events, Singleton<ImpactQueue> queue);
void QueueBlastImpacts(View<const Rocket, const Body> rockets, View<const BlastQueued> queued,
                       Singleton<ImpactQueue> queue, Spawner<BlastQueued> spawner);
void ResolveImpacts(View<Decal> decals, Singleton<ImpactQueue> queue,
                    Singleton<const Playhead> playhead, Singleton<Budget> budget,
                    Spawner<Decal> decal_spawner, Spawner<Debris> debris_spawner);
void MoveDebris(View<Debris> pieces, Singleton<const Playhead> playhead, Singleton<Budget> budget,
                Spawner<> spawner);

}  // namespace arena
