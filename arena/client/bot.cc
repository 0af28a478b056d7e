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

// The short way round.
int32_t Turn(int32_t from, int32_t to) { return static_cast<int16_t>(to - from); }

std::optional<glm::vec3> NearestEnemy(const Situation& situation, glm::vec3 eye) {
  std::optional<glm::vec3> nearest;
  float range = kSightRange;
  for (auto [entity, pose, identity] : situation.seen->view<const Pose, const Identity>()) {
    const glm::vec3 chest = Chest(pose.feet);
    const float distance = glm::distance(eye, chest);
    if (identity.team == situation.identity.team || !pose.alive() || distance >= range ||
        !InSight(eye, chest))
      continue;
    nearest = chest;
    range = distance;
  }
  return nearest;
}

bool PitAhead(glm::vec3 feet, glm::vec3 heading) {
  const Ray down{Eye(feet) + heading * 1.2F, {0, 0, -1}};
  return down.At(DistanceToLevel(down)).z < kFatalDepth;
}

}  // namespace

std::string BotName(int number) {
  constexpr std::array kNames = {"alpha",  "bravo",    "charlie", "delta",   "echo",    "foxtrot",
                                 "golf",   "hotel",    "india",   "juliett", "kilo",    "lima",
                                 "mike",   "november", "oscar",   "papa",    "quebec",  "romeo",
                                 "sierra", "tango",    "uniform", "victor",  "whiskey", "xray"};
  return kNames[number % kNames.size()];
}

void Bot::Rethink(Tick now, glm::vec3 eye) {
  // Somewhere that it can walk straight to, if a few tries find one.
  constexpr float kRoam = kYardHalfWidth - 3;
  const glm::vec3 knee(0, 0, 1.1F);
  for (int tries = 0; tries < 20; ++tries) {
    goal_ = {dice_.Between(-kRoam, kRoam), dice_.Between(-kRoam, kRoam), Eye({}).z};
    if (glm::distance(eye, goal_) > 6 && InSight(eye - knee, goal_ - knee)) break;
  }
  rethinks_ = now + Ticks(dice_.Between(0.8F, 2.4F));
  strafe_ = dice_.Chance(0.5F) ? -1 : 1;
  error_ = {dice_.Between(-0.7F, 0.7F), dice_.Between(-0.7F, 0.7F), dice_.Between(-0.4F, 0.5F)};
}

Command Bot::Decide(const Situation& situation) {
  if (!situation.health.alive()) return {};
  const glm::vec3 feet = Metres(situation.body.position);
  const glm::vec3 eye = Eye(feet);
  if (situation.tick >= rethinks_ || glm::distance(eye, goal_) < 2) Rethink(situation.tick, eye);

  const std::optional<glm::vec3> enemy = NearestEnemy(situation, eye);
  // Its aim trails by a few ticks, so it leads a target by as much as that moves in them.
  glm::vec3 lead{};
  if (enemy && last_seen_ && glm::distance(*enemy, *last_seen_) < 0.2F)
    lead = (*enemy - *last_seen_) * 3.0F;
  last_seen_ = enemy;
  const Aim aim = situation.aim;
  const Aim wanted = AimAlong((enemy ? *enemy + error_ + lead : goal_) - eye);
  const int32_t turn = Turn(aim.yaw, wanted.yaw);
  const float range = enemy ? glm::distance(eye, *enemy) : kOutOfSight;
  const bool on_target = enemy && std::abs(turn) < kOnTarget;
  const bool stuck = std::abs(situation.body.velocity.x) + std::abs(situation.body.velocity.y) < 20;

  Command command{.forward = range > 11 ? 1 : 0,
                  .left = enemy ? strafe_ : 0,
                  .aim = Aim{aim.yaw + std::clamp(turn / 4, -kTurnRate, kTurnRate),
                             aim.pitch + (wanted.pitch - aim.pitch) / 4},
                  .jump = dice_.Chance(stuck ? 0.05F : 0.003F),
                  .rifle = on_target,
                  .rocket = dice_.Chance(on_target && range > 4 ? 0.03F : 0.0005F),
                  .dash = dice_.Chance(0.004F),
                  .freeze = on_target && range < 10};
  const glm::vec3 ahead = Direction(aim.yaw, 0);
  if (command.left != 0 &&
      PitAhead(feet, glm::vec3(-ahead.y, ahead.x, 0) * static_cast<float>(command.left)))
    strafe_ = command.left = -command.left;
  if (PitAhead(feet, ahead)) {
    command.forward = -1;
    if (!enemy) Rethink(situation.tick, eye);
  }
  return command;
}

}  // namespace arena
