// Whoever gives a client its commands: a person, a bot, or a test's script.
#pragma once

#include "arena/shared/command.h"

namespace arena {

// What a pilot has to go on.
struct Situation {
  Tick tick = 0;  // The one that the command is for.
  // The pilot's own player, as predicted up to the tick before.
  Identity identity;
  Body body;
  Aim aim;
  Health health;
  World* seen = nullptr;  // The live world, as it was last shown.
};

class Pilot {
 public:
  virtual ~Pilot() = default;

  // The client fills in the lag, and keeps the aim if none is given.
  virtual Command Decide(const Situation& situation) = 0;
  // How far the pilot has turned since then.
  virtual Aim Turned() const { return {}; }
};

}  // namespace arena
