#include "arena/server/bots.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "arena/shared/geometry.h"

namespace arena {
namespace {

constexpr int32_t kTurnRate = kUnitsPerTurn / 70;  // A tick.
constexpr int32_t kOnTarget = kUnitsPerTurn / 120;

// The short way round.
int32_t Turn(int32_t from, int32_t to) { return static_cast<int16_t>(to - from); }

std::optional<glm::vec3> NearestEnemy(
    const Identity& self, glm::vec3 eye,
    const View<const Identity, const Body, const Health>& players) {
  std::optional<glm::vec3> nearest;
  float range = kYardHalfWidth;
  for (auto [entity, identity, body, health] : players) {
    if (identity.team == self.team || !health.alive()) continue;
    const glm::vec3 chest = Chest(Metres(body.position));
    const float distance = glm::distance(eye, chest);
    if (distance >= range || DistanceToLevel({eye, (chest - eye) / distance}) < distance) continue;
    nearest = chest;
    range = distance;
  }
  return nearest;
}

void Rethink(Brain& brain, Dice& dice) {
  constexpr float kRoam = kYardHalfWidth - 2;
  brain = {
      .goal = {dice.Between(-kRoam, kRoam), dice.Between(-kRoam, kRoam), Eye({}).z},
      .patience = Ticks(dice.Between(0.6F, 2.4F)),
      .strafe = dice.Between(-1, 1) < 0 ? -1.0F : 1.0F,
      .error = {dice.Between(-0.9F, 0.9F), dice.Between(-0.9F, 0.9F), dice.Between(-0.5F, 0.5F)}};
}

}  // namespace

void ThinkBots(View<Brain, Command, const Identity, const Body, const Aim> bots,
               View<const Identity, const Body, const Health> players, Singleton<Dice> dice) {
  for (auto [entity, brain, command, identity, body, aim] : bots) {
    const glm::vec3 eye = Eye(Metres(body.position));
    if (--brain.patience <= 0 || glm::distance(eye, brain.goal) < 1) Rethink(brain, *dice);
    const std::optional<glm::vec3> enemy = NearestEnemy(identity, eye, players);
    const Aim wanted = AimAlong((enemy ? *enemy + brain.error : brain.goal) - eye);
    const int32_t turn = Turn(aim.yaw, wanted.yaw);
    command = {
        .move = enemy ? glm::vec2(0.2F, brain.strafe) : glm::vec2(1, 0),
        .aim = {(aim.yaw + std::clamp(turn / 4, -kTurnRate, kTurnRate)) & (kUnitsPerTurn - 1),
                aim.pitch + (wanted.pitch - aim.pitch) / 4},
        .fire = enemy && std::abs(turn) < kOnTarget};
  }
}

}  // namespace arena
