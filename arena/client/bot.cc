#include "arena/client/bot.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "arena/client/scene.h"
#include "arena/shared/level.h"

namespace arena {
namespace {

constexpr int32_t kTurnRate = kUnitsPerTurn / 80;  // A tick.
constexpr int32_t kOnTarget = kUnitsPerTurn / 120;
constexpr float kSightRange = 24;

std::optional<glm::vec3> NearestEnemy(const Situation& situation, glm::vec3 eye) {
  std::optional<glm::vec3> nearest;
  float range = kSightRange;
  for (auto [entity, pose, identity] : situation.seen->view<const Pose, const Identity>()) {
    const glm::vec3 chest = Chest(pose.feet);
    const float distance = glm::distance(eye, chest);
    if (identity.team == situation.identity.team || !pose.alive() || distance >= range ||
        !situation.seen->singleton<Level>().InSight(eye, chest))
      continue;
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

// Gives the point to walk toward.
glm::vec3 Bot::Patrol(const Situation& situation, glm::vec3 feet) {
  const NavGrid* grid = navigator_.Update(situation.tick, *situation.seen);
  if (!landmark_)
    landmark_ = static_cast<size_t>(dice_.Between(0, NavGrid::kLandmarks)) % NavGrid::kLandmarks;
  const glm::vec3 goal = NavGrid::Landmark(*landmark_);
  const std::optional<glm::vec3> waypoint =
      grid != nullptr ? grid->Waypoint(feet, *landmark_) : goal;
  if (!waypoint || glm::distance(feet, goal) < 2) landmark_.reset();
  return waypoint.value_or(goal);
}

void Bot::Rethink(Tick now) {
  rethinks_ = now + Ticks(dice_.Between(0.8F, 2.4F));
  strafe_ = dice_.Chance(0.5F) ? -1 : 1;
  error_ = {dice_.Between(-0.7F, 0.7F), dice_.Between(-0.7F, 0.7F), dice_.Between(-0.4F, 0.5F)};
}

Command Bot::Decide(const Situation& situation) {
  if (!situation.health.alive()) return {};
  const glm::vec3 feet = Metres(situation.body.position);
  const glm::vec3 eye = Eye(feet);
  if (situation.tick >= rethinks_) Rethink(situation.tick);
  const glm::vec3 waypoint = Patrol(situation, feet);

  const std::optional<glm::vec3> enemy = NearestEnemy(situation, eye);
  // Its aim trails by a few ticks, so it leads a target by as much as that moves in them.
  glm::vec3 lead{};
  if (enemy && last_seen_ && glm::distance(*enemy, *last_seen_) < 0.2F)
    lead = (*enemy - *last_seen_) * 3.0F;
  last_seen_ = enemy;
  const Aim aim = situation.aim;
  const Aim wanted = AimAlong((enemy ? *enemy + error_ + lead : Eye(waypoint)) - eye);
  const int32_t turn = Turn(aim.yaw, wanted.yaw);
  const float range = enemy ? glm::distance(eye, *enemy) : kOutOfSight;
  const bool on_target = enemy && std::abs(turn) < kOnTarget;
  const bool stuck = std::abs(situation.body.velocity.x) + std::abs(situation.body.velocity.y) < 20;

  Command command{.forward = range > 11 && std::abs(turn) < kUnitsPerTurn / 6 ? 1 : 0,
                  .left = enemy ? strafe_ : 0,
                  .aim = Aim{aim.yaw + std::clamp(turn / 4, -kTurnRate, kTurnRate),
                             aim.pitch + (wanted.pitch - aim.pitch) / 4},
                  .jump = dice_.Chance(stuck ? 0.05F : 0.003F),
                  .rifle = on_target,
                  .rocket = dice_.Chance(on_target && range > 4 ? 0.03F : 0.0005F),
                  .dash = dice_.Chance(0.004F),
                  .freeze = on_target && range < 10,
                  .barrier = enemy && situation.health.points <= 40 && dice_.Chance(0.02F)};
  const glm::vec3 ahead = Direction(aim.yaw, 0);
  if (command.left != 0 &&
      PitAhead(feet, glm::vec3(-ahead.y, ahead.x, 0) * static_cast<float>(command.left)))
    strafe_ = command.left = -command.left;
  if (PitAhead(feet, ahead)) command.forward = -1;
  return command;
}

}  // namespace arena
