// A controller that patrols until an enemy is in sight, and then strafes and shoots. It plays
// through a client like anyone else, so it aims at where the others were.
#pragma once

#include <optional>
#include <string>

#include "arena/client/controller.h"
#include "arena/client/navigation.h"
#include "arena/shared/random.h"

namespace arena {

// "alpha", "bravo", and so on round the alphabet.
std::string BotName(int number);

class Bot final : public Controller {
 public:
  explicit Bot(uint64_t seed) : random_(seed) {}

  Command NextCommand(const Observation& observation) override;

 private:
  // Picks a new strafing direction and aiming error, and when to do so again.
  void ChangeTactics(Tick now);
  // Returns the point to walk toward.
  glm::vec3 Patrol(const Observation& observation, glm::vec3 feet);
  // Turns a command away from any pit that it would walk into.
  void AvoidPits(glm::vec3 feet, Aim aim, Command& command);

  Random random_;
  Navigator navigator_;
  std::optional<size_t> landmark_;
  Tick next_tactics_change_ = 0;
  int32_t strafe_ = 1;
  glm::vec3 aim_error_{};  // How far off its aim is, in metres at the target.
  std::optional<glm::vec3> last_seen_;
};

}  // namespace arena
