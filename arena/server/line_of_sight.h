// What a kill cam may show, so that a dead player learns of no one whom their killer could not see.
#pragma once

#include "reel/frame.h"

namespace arena {

// A reel::SightTest. It reads nothing but the frame and the level, so any thread may call it.
bool CouldSee(const reel::Frame& frame, reel::EntityId viewer, reel::EntityId entity);

}  // namespace arena
