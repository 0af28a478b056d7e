#include <algorithm>

#include "arena/client/systems.h"
#include "arena/shared/level.h"

namespace arena {
namespace {

constexpr double kLongestExtrapolation = Ticks(0.1);
constexpr float kFallingTicks = Ticks(0.4);
constexpr float kChaseDistance = 4.5F;
constexpr int64_t kPoseCost = 15;  // In the budget's units.

std::optional<Pose> PoseOf(EntityId id, const Sight& sight) {
  // Someone who has only just joined is missing from the earlier moment.
  const Sight::Moment& moment =
      sight.Of(id).sample.frame().Find(id) != nullptr ? sight.Of(id) : sight.own;
  const std::optional<Body> body = Bridge().Read<Body>(moment.sample.frame(), id);
  const std::optional<Health> health = Bridge().Read<Health>(moment.sample.frame(), id);
  if (!body || !health) return std::nullopt;
  const float pace =
      std::min(1.0F, glm::length(Metres({body->velocity.x, body->velocity.y, 0})) * 10);
  return Pose{.feet = moment.PositionOf(id, *body),
              .facing = FacingIn(moment.sample, id),
              .stride = pace * Direction(moment.tick * kUnitsPerTurn / 36, 0).x,
              .fallen = health->alive()
                            ? 0
                            : std::clamp(moment.Since(health->died) / kFallingTicks, 0.0F, 1.0F),
              .health = health->points,
              .frozen = health->frozen(static_cast<Tick>(moment.tick))};
}

// From the frames, since what exists at another moment need not be an entity of this one.
template <class Thing>
void ForEachSeen(const Sight& sight, const auto& visit) {
  const reel::ComponentId kind = Bridge().id<Thing>();
  for (const Sight::Moment* moment : {&sight.own, &sight.others}) {
    const reel::Frame& frame = moment->sample.frame();
    for (const auto& [id, entity] : frame.entities()) {
      if (&sight.Of(id) == moment && entity->Find(kind) != nullptr)
        visit(id, *moment, Bridge().Read<Thing>(frame, id).value_or(Thing()),
              Bridge().Read<Body>(frame, id).value_or(Body()));
    }
  }
}

// From behind and above, and no further back than the level allows. It stays out of the pits.
Camera Chase(const Pose& pose) {
  const glm::vec3 target = Chest(pose.feet);
  const glm::vec3 pivot(target.x, target.y, std::max(target.z, Chest({}).z) + 0.7F);
  const glm::vec3 behind = -Toward({pose.facing.x, pose.facing.y, 0});
  const Ray back{pivot, Toward(behind + glm::vec3(0, 0, 0.35F + (pivot.z - target.z - 0.7F)))};
  const glm::vec3 position =
      back.At(std::clamp(Level().DistanceAlong(back) - 0.3F, 0.0F, kChaseDistance));
  return {position, Toward(target + glm::vec3(0, 0, 0.5F) - behind * 0.5F - position)};
}

}  // namespace

Sight::Moment::Moment(const reel::Timeline& timeline, double when)
    : sample(timeline.At(when)),
      tick(when),
      overrun(static_cast<float>(std::clamp(when - static_cast<double>(timeline.last_tick()), 0.0,
                                            kLongestExtrapolation))) {}

glm::vec3 Sight::Moment::PositionOf(EntityId id, const Body& body) const {
  return PositionIn(sample, id) + Metres(body.velocity) * overrun;
}

void ChooseMoments(View<const Identity, const Replica> players,
                   Singleton<const Viewpoint> viewpoint, Singleton<const Playhead> playhead,
                   Singleton<Sight> sight) {
  const Replica* subject = players.Find<const Replica>(FindPlayer(players, viewpoint->eyes));
  sight->subject = subject != nullptr ? subject->id : 0;
  sight->own = {*playhead->timeline, playhead->tick};
  const double lag = viewpoint->true_view ? sight->own.sample.ViewLag(sight->subject) : 0;
  sight->others = {*playhead->timeline, playhead->tick - lag};
}

void SeeAhead(View<const LocalPlayer, const Replica> local, Singleton<Sight> sight) {
  for (auto [entity, player, replica] : local) {
    sight->subject = replica.id;
    sight->own = {*player.predicted, player.tick};
  }
}

void PosePlayers(View<const Identity, const Replica> players, View<const Posed> posed,
                 Singleton<const Sight> sight, Singleton<Budget> budget,
                 Spawner<Pose, Posed> poses) {
  const auto pose = [&](Entity entity) {
    if (const std::optional<Pose> now = PoseOf(players.Find<const Replica>(entity)->id, *sight))
      poses.Put(entity, *now);
    poses.Put(entity, Posed{budget->frame()});
    return kPoseCost;
  };
  std::vector<Budget::Chore> chores;
  for (auto [entity, identity, replica] : players) {
    if (replica.id == sight->subject) {
      pose(entity);
    } else {
      const Posed* last = posed.Find<const Posed>(entity);
      chores.push_back({last != nullptr ? last->frame : 0, replica.id, entity});
    }
  }
  budget->Spread(std::move(chores), pose);
}

void TurnAhead(View<const LocalPlayer, Pose> local) {
  for (auto [entity, player, pose] : local) {
    if (pose.alive() && !pose.frozen) pose.facing = Direction(player.aim);
  }
}

void PoseRockets(Singleton<const Sight> sight, Singleton<Missiles> missiles) {
  missiles->all.clear();
  ForEachSeen<Rocket>(*sight, [&](EntityId id, const Sight::Moment& moment, const Rocket& rocket,
                                  const Body& body) {
    const float blast =
        std::clamp((moment.Since(rocket.burst) + 1) / Rocket::kBlastTicks, 0.0F, 1.0F);
    missiles->all.push_back(
        {.position = moment.PositionOf(id, body),
         .heading = Toward(Metres(body.velocity)),
         .flown = glm::length(Metres(body.velocity)) * (moment.Since(rocket.fired) + 1),
         .blast = rocket.burst != 0 ? blast : 0,
         .red = rocket.shooter.team == kRed});
  });
}

void PoseBarriers(Singleton<const Sight> sight, Singleton<Level> level) {
  level->barriers.clear();
  ForEachSeen<Barrier>(*sight,
                       [&](EntityId /*id*/, const Sight::Moment& /*moment*/, const Barrier& barrier,
                           const Body& body) { level->barriers.push_back(BoxOf(barrier, body)); });
}

void PoseTurrets(Singleton<const Sight> sight, Singleton<Guns> guns) {
  guns->all.clear();
  ForEachSeen<Turret>(*sight, [&](EntityId id, const Sight::Moment& moment,
                                  const Turret& /*turret*/, const Body& body) {
    guns->all.push_back({Metres(body.position), FacingIn(moment.sample, id), id});
  });
}

void PlaceCamera(Players players, Singleton<const Viewpoint> viewpoint, Singleton<const Guns> guns,
                 Singleton<Camera> camera) {
  const auto gun = std::ranges::find(guns->all, viewpoint->gun, &Camera::inside);
  const Entity seer = FindPlayer(players, viewpoint->eyes);
  const Pose* eyes = players.Find<const Pose>(seer);
  const Pose* followed = players.Find<const Pose>(FindPlayer(players, viewpoint->follow));
  if (viewpoint->free) {
    *camera = *viewpoint->free;
  } else if (eyes != nullptr && eyes->fallen < 1) {  // So that one who dies in killing sees it.
    *camera = {Eye(eyes->feet), eyes->facing, players.Find<const Replica>(seer)->id};
  } else if (followed != nullptr && gun != guns->all.end() && followed->fallen < 1 &&
             glm::distance(gun->position, Chest(followed->feet)) < Turret::kRange &&
             Level().InSight(gun->position, Chest(followed->feet))) {
    *camera = *gun;
  } else if (followed != nullptr) {
    *camera = Chase(*followed);
  } else {
    const glm::vec3 above(0, -1.2F * kYardHalfWidth, 22);
    *camera = {above, Toward(glm::vec3(0, -3, 0) - above)};
  }
}

}  // namespace arena
