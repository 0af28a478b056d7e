// What a player wants on one tick, and how that travels.
#pragma once

#include <optional>

#include "arena/shared/components.h"
#include "reel/net.h"

namespace arena {

struct Command {
  int32_t forward = 0;  // Each is -1, 0 or 1.
  int32_t left = 0;
  std::optional<Aim> aim;  // Absent until the player's first input comes.
  bool jump = false;       // For the dead, it asks to come back early.
  bool rifle = false;
  bool rocket = false;
  bool dash = false;
  bool freeze = false;
  Lag lag;  // As the client claims it, and then as the server grants it.

  // Whatever is out of range is brought into it.
  reel::engine::Input Pack() const;
  static Command Unpack(reel::engine::Input input);
  // Only what Pack can make is valid.
  static bool Valid(reel::engine::Input input) { return Unpack(input).Pack() == input; }
};

}  // namespace arena
