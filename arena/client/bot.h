// A pilot that patrols until an enemy is in sight, and then strafes and shoots. It plays through a
// client like anyone else, so it aims at where the others were.
#pragma once

#include <optional>
#include <string>

#include "arena/client/controller.h"
#include "arena/client/navigation.h"
#include "arena/shared/random.h"

namespace arena {

// "alpha", "bravo", and so on round the alphabet.
std::string BotName(int number);

class Bot final : public Pilot {
 public:
  explicit Bot(uint64_t seed) : dice_(seed) {}

  Command Decide(const Situation& situation) override;

 private:
  void Rethink(Tick now);
  glm::vec3 Patrol(const Situation& situation, glm::vec3 feet);

  Dice dice_;
  Navigator navigator_;
  std::optional<size_t> landmark_;
  Tick rethinks_ = 0;
  int32_t strafe_ = 1;
  glm::vec3 error_{};  // How far off its aim is, in metres at the target.
  std::optional<glm::vec3> last_seen_;
};

}  // namespace arena
