#include <algorithm>

#include "arena/client/systems.h"
#include "arena/shared/level.h"

namespace arena {
namespace {

constexpr double kMaxExtrapolation = Ticks(0.1);
constexpr float kFallingTicks = Ticks(0.4);
constexpr int kTicksPerStride = 36;
constexpr float kChaseDistance = 4.5F;
constexpr int64_t kPoseCost = 15;  // In the budget's units.

std::optional<Pose> PoseOf(EntityId id, const ViewTimes& times) {
  // Someone who has only just joined is missing from the earlier moment.
  const ViewTimes::Moment& moment =
      times.Of(id).sample.frame().Find(id) != nullptr ? times.Of(id) : times.own;
  const std::optional<Body> body = Replicator().Read<Body>(moment.sample.frame(), id);
  const std::optional<Health> health = Replicator().Read<Health>(moment.sample.frame(), id);
  if (!body || !health) return std::nullopt;
  const float pace =
      std::min(1.0F, glm::length(Metres({body->velocity.x, body->velocity.y, 0})) * 10);
  const float fallen =
      health->alive() ? 0 : std::clamp(moment.Since(health->died) / kFallingTicks, 0.0F, 1.0F);
  return Pose{.feet = moment.PositionOf(id, *body),
              .facing = FacingIn(moment.sample, id),
              .stride = pace * Direction(moment.tick * kUnitsPerTurn / kTicksPerStride, 0).x,
              .fallen = fallen,
              .health = health->points,
              .frozen = health->frozen(static_cast<Tick>(moment.tick))};
}

// Visits each T at the moment at which it is shown. It reads the frames, and not the world, since
// what exists at another moment need not be an entity of this one.
template <class T>
void ForEachSeen(const ViewTimes& times, const auto& visit) {
  const reel::ComponentId kind = Replicator().id<T>();
  for (const ViewTimes::Moment* moment : {&times.own, &times.others}) {
    const reel::Frame& frame = moment->sample.frame();
    for (const auto& [id, entity] : frame.entities()) {
      if (&times.Of(id) == moment && entity->Find(kind) != nullptr) {
        visit(id, *moment, Replicator().Read<T>(frame, id).value_or(T()),
              Replicator().Read<Body>(frame, id).value_or(Body()));
      }
    }
  }
}

// A camera behind and above the player, no further back than the level allows. It stays out of the
// pits.
Camera ChaseCamera(const Pose& pose) {
  const glm::vec3 target = Chest(pose.feet);
  const glm::vec3 pivot(target.x, target.y, std::max(target.z, Chest({}).z) + 0.7F);
  const glm::vec3 behind = -Toward({pose.facing.x, pose.facing.y, 0});
  const Ray back{pivot, Toward(behind + glm::vec3(0, 0, 0.35F + (pivot.z - target.z - 0.7F)))};
  const glm::vec3 position =
      back.At(std::clamp(Level().DistanceAlong(back) - 0.3F, 0.0F, kChaseDistance));
  return {position, Toward(target + glm::vec3(0, 0, 0.5F) - behind * 0.5F - position)};
}

bool TurretSees(const Camera& turret, const Pose& pose) {
  const glm::vec3 chest = Chest(pose.feet);
  return pose.fallen < 1 && glm::distance(turret.position, chest) < Turret::kRange &&
         Level().InSight(turret.position, chest);
}

}  // namespace

ViewTimes::Moment::Moment(const reel::Timeline& timeline, double when)
    : sample(timeline.At(when)),
      tick(when),
      overrun(static_cast<float>(
          std::clamp(when - static_cast<double>(timeline.last_tick()), 0.0, kMaxExtrapolation))) {}

glm::vec3 ViewTimes::Moment::PositionOf(EntityId id, const Body& body) const {
  return PositionIn(sample, id) + Metres(body.velocity) * overrun;
}

void ChooseViewTimes(View<const Identity, const Replica> players,
                     Singleton<const Viewpoint> viewpoint, Singleton<const Playhead> playhead,
                     Singleton<ViewTimes> times) {
  const Replica* subject = players.Find<const Replica>(FindPlayer(players, viewpoint->eyes));
  times->subject = subject != nullptr ? subject->id : 0;
  times->own = {*playhead->timeline, playhead->tick};
  const double lag = viewpoint->true_view ? times->own.sample.ViewLag(times->subject) : 0;
  times->others = {*playhead->timeline, playhead->tick - lag};
}

void UsePredictedTime(View<const LocalPlayer, const Replica> local, Singleton<ViewTimes> times) {
  for (auto [entity, player, replica] : local) {
    times->subject = replica.id;
    times->own = {*player.predicted, player.tick};
  }
}

void PosePlayers(View<const Identity, const Replica> players, View<const Posed> posed,
                 Singleton<const ViewTimes> times, Singleton<Budget> budget,
                 Spawner<Pose, Posed> poses) {
  const auto pose = [&](Entity entity) {
    if (const std::optional<Pose> now = PoseOf(players.Find<const Replica>(entity)->id, *times)) {
      poses.Put(entity, *now);
    }
    poses.Put(entity, Posed{budget->frame()});
    return kPoseCost;
  };
  std::vector<Budget::Job> jobs;
  for (auto [entity, identity, replica] : players) {
    if (replica.id == times->subject) {
      pose(entity);
    } else {
      const Posed* last = posed.Find<const Posed>(entity);
      jobs.push_back({last != nullptr ? last->frame : 0, replica.id, entity});
    }
  }
  budget->RunJobs(std::move(jobs), pose);
}

void ApplyLocalAim(View<const LocalPlayer, Pose> local) {
  for (auto [entity, player, pose] : local) {
    if (pose.alive() && !pose.frozen) pose.facing = Direction(player.aim);
  }
}

void PoseRockets(Singleton<const ViewTimes> times, Singleton<RocketPoses> rockets) {
  rockets->all.clear();
  ForEachSeen<Rocket>(*times, [&](EntityId id, const ViewTimes::Moment& moment,
                                  const Rocket& rocket, const Body& body) {
    const float blast =
        std::clamp((moment.Since(rocket.burst) + 1) / Rocket::kBlastTicks, 0.0F, 1.0F);
    rockets->all.push_back(
        {.position = moment.PositionOf(id, body),
         .heading = Toward(Metres(body.velocity)),
         .flown = glm::length(Metres(body.velocity)) * (moment.Since(rocket.fired) + 1),
         .blast = rocket.burst != 0 ? blast : 0,
         .red = rocket.shooter.team == kRed});
  });
}

void PoseBarriers(Singleton<const ViewTimes> times, Singleton<Level> level) {
  level->barriers.clear();
  ForEachSeen<Barrier>(
      *times, [&](EntityId /*id*/, const ViewTimes::Moment& /*moment*/, const Barrier& barrier,
                  const Body& body) { level->barriers.push_back(BoxOf(barrier, body)); });
}

void PoseTurrets(Singleton<const ViewTimes> times, Singleton<TurretPoses> turrets) {
  turrets->all.clear();
  ForEachSeen<Turret>(*times, [&](EntityId id, const ViewTimes::Moment& moment,
                                  const Turret& /*turret*/, const Body& body) {
    turrets->all.push_back({Metres(body.position), FacingIn(moment.sample, id), id});
  });
}

void PlaceCamera(Players players, Singleton<const Viewpoint> viewpoint,
                 Singleton<const TurretPoses> turrets, Singleton<Camera> camera) {
  const auto turret = std::ranges::find(turrets->all, viewpoint->turret, &Camera::inside);
  const Entity viewer = FindPlayer(players, viewpoint->eyes);
  const Pose* eyes = players.Find<const Pose>(viewer);
  const Pose* followed = players.Find<const Pose>(FindPlayer(players, viewpoint->follow));
  if (viewpoint->free) {
    *camera = *viewpoint->free;
  } else if (eyes != nullptr && eyes->fallen < 1) {
    // The view lasts while the player falls, so that one who dies as they kill sees the kill.
    *camera = {Eye(eyes->feet), eyes->facing, players.Find<const Replica>(viewer)->id};
  } else if (followed != nullptr && turret != turrets->all.end() &&
             TurretSees(*turret, *followed)) {
    *camera = *turret;
  } else if (followed != nullptr) {
    *camera = ChaseCamera(*followed);
  } else {
    const glm::vec3 above(0, -1.2F * kYardHalfWidth, 22);
    *camera = {above, Toward(glm::vec3(0, -3, 0) - above)};
  }
}

}  // namespace arena
