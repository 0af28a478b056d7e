#include "arena/client/bot.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "arena/client/scene.h"
#include "arena/shared/level.h"

namespace arena {
namespace {

constexpr int32_t kTurnRate = kUnitsPerTurn / 80;  // Per tick.
constexpr int32_t kOnTarget = kUnitsPerTurn / 120;
constexpr float kSightRange = 24;

std::optional<glm::vec3> NearestEnemy(const Observation& observation, glm::vec3 eye) {
  std::optional<glm::vec3> nearest;
  float range = kSightRange;
  for (auto [entity, pose, identity] : observation.seen->view<const Pose, const Identity>()) {
    const glm::vec3 chest = Chest(pose.feet);
    const float distance = glm::distance(eye, chest);
    if (identity.team == observation.identity.team || !pose.alive() || distance >= range) continue;
    if (!observation.seen->singleton<Level>().InSight(eye, chest)) continue;
    nearest = chest;
    range = distance;
  }
  return nearest;
}

bool PitAhead(glm::vec3 feet, glm::vec3 heading) {
  const Ray down{Eye(feet) + heading * 1.2F, {0, 0, -1}};
  return down.At(Level().DistanceAlong(down)).z < kFatalDepth;
}

}  // namespace

std::string BotName(int number) {
  constexpr std::array kNames = {"alpha",  "bravo",    "charlie", "delta",   "echo",    "foxtrot",
                                 "golf",   "hotel",    "india",   "juliett", "kilo",    "lima",
                                 "mike",   "november", "oscar",   "papa",    "quebec",  "romeo",
                                 "sierra", "tango",    "uniform", "victor",  "whiskey", "xray"};
  return kNames[number % kNames.size()];
}

glm::vec3 Bot::Patrol(const Observation& observation, glm::vec3 feet) {
  const NavGrid* grid = navigator_.Update(observation.tick, *observation.seen);
  if (!landmark_) {
    landmark_ = static_cast<size_t>(random_.Between(0, NavGrid::kLandmarks)) % NavGrid::kLandmarks;
  }
  const glm::vec3 goal = NavGrid::Landmark(*landmark_);
  const std::optional<glm::vec3> waypoint =
      grid != nullptr ? grid->Waypoint(feet, *landmark_) : goal;
  if (!waypoint || glm::distance(feet, goal) < 2) landmark_.reset();
  return waypoint.value_or(goal);
}

void Bot::ChangeTactics(Tick now) {
  next_tactics_change_ = now + Ticks(random_.Between(0.8F, 2.4F));
  strafe_ = random_.Chance(0.5F) ? -1 : 1;
  aim_error_ = {random_.Between(-0.7F, 0.7F), random_.Between(-0.7F, 0.7F),
                random_.Between(-0.4F, 0.5F)};
}

void Bot::AvoidPits(glm::vec3 feet, Aim aim, Command& command) {
  const glm::vec3 ahead = Direction(aim.yaw, 0);
  const glm::vec3 sideways = glm::vec3(-ahead.y, ahead.x, 0) * static_cast<float>(command.left);
  if (command.left != 0 && PitAhead(feet, sideways)) {
    command.left = -command.left;
    strafe_ = command.left;
  }
  if (PitAhead(feet, ahead)) command.forward = -1;
}

Command Bot::NextCommand(const Observation& observation) {
  if (!observation.health.alive()) return {};
  const glm::vec3 feet = Metres(observation.body.position);
  const glm::vec3 eye = Eye(feet);
  if (observation.tick >= next_tactics_change_) ChangeTactics(observation.tick);
  const glm::vec3 waypoint = Patrol(observation, feet);

  const std::optional<glm::vec3> enemy = NearestEnemy(observation, eye);
  // Its aim trails by a few ticks, so it leads a target by as much as that moves in them.
  glm::vec3 lead{};
  if (enemy && last_seen_ && glm::distance(*enemy, *last_seen_) < 0.2F) {
    lead = (*enemy - *last_seen_) * 3.0F;
  }
  last_seen_ = enemy;
  const Aim aim = observation.aim;
  const glm::vec3 target = enemy ? *enemy + aim_error_ + lead : Eye(waypoint);
  const Aim wanted = AimAlong(target - eye);
  const int32_t turn = Turn(aim.yaw, wanted.yaw);
  const float range = enemy ? glm::distance(eye, *enemy) : kOutOfSight;
  const bool on_target = enemy && std::abs(turn) < kOnTarget;
  const bool stuck =
      std::abs(observation.body.velocity.x) + std::abs(observation.body.velocity.y) < 20;

  const bool advances = range > 11 && std::abs(turn) < kUnitsPerTurn / 6;
  const bool threatened = enemy && observation.health.points <= 40;

  Command command;
  command.forward = advances ? 1 : 0;
  command.left = enemy ? strafe_ : 0;
  command.aim = Aim{aim.yaw + std::clamp(turn / 4, -kTurnRate, kTurnRate),
                    aim.pitch + (wanted.pitch - aim.pitch) / 4};
  command.rifle = on_target;
  command.freeze = on_target && range < 10;
  // The pinned hash depends on the order of these random draws.
  command.jump = random_.Chance(stuck ? 0.05F : 0.003F);
  command.rocket = random_.Chance(on_target && range > 4 ? 0.03F : 0.0005F);
  command.dash = random_.Chance(0.004F);
  if (threatened) command.barrier = random_.Chance(0.02F);
  AvoidPits(feet, aim, command);
  return command;
}

}  // namespace arena
