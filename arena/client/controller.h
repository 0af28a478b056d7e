// The source of a client's commands: a person, a bot, or a test's script.
#pragma once

#include "arena/shared/command.h"

namespace arena {

// What a controller knows when it makes a command.
struct Observation {
  Tick tick = 0;  // The tick that the command is for.
  // The controller's own player, as predicted up to the tick before.
  Identity identity;
  Body body;
  Aim aim;
  Health health;
  World* seen = nullptr;  // The live world, as it was last shown.
};

class Controller {
 public:
  virtual ~Controller() = default;

  // The client fills in the lag, and keeps the current aim if the command has none.
  virtual Command NextCommand(const Observation& observation) = 0;
  // How far the player has turned since the last command.
  virtual Aim PendingTurn() const { return {}; }
};

}  // namespace arena
