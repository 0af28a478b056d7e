#pragma once

#include <string>

#include "integrations/quake3/game/world.h"

namespace reel::quake3 {

// The server's command that fills a client's scoreboard, which a demo shows while its player is
// dead. Pings, times and accuracy are left at zero.
std::string ScoresCommand(const World& world);

}  // namespace reel::quake3
