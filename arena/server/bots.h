#pragma once

#include "arena/server/state.h"

namespace arena {

// Gives each bot its command: wander until an enemy is in sight, and then strafe and shoot.
void ThinkBots(View<Brain, Command, const Identity, const Body, const Aim> bots,
               View<const Identity, const Body, const Health> players, Singleton<Dice> dice);

}  // namespace arena
