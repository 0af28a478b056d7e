// A pilot that wanders until an enemy is in sight, and then strafes and shoots. It plays through a
// client like anyone else, so it aims at where the others were.
#pragma once

#include <optional>
#include <string>

#include "arena/client/pilot.h"
#include "arena/shared/dice.h"
#include "arena/shared/geometry.h"

namespace arena {

// "alpha", "bravo", and so on round the alphabet.
std::string BotName(int number);

class Bot final : public Pilot {
 public:
  explicit Bot(uint64_t seed) : dice_(seed) {}

  Command Decide(const Situation& situation) override;

 private:
  void Rethink(Tick now, glm::vec3 eye);

  Dice dice_;
  glm::vec3 goal_{};
  Tick rethinks_ = 0;
  int32_t strafe_ = 1;
  glm::vec3 error_{};  // How far off its aim is, in metres at the target.
  std::optional<glm::vec3> last_seen_;
};

}  // namespace arena
