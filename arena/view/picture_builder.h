#pragma once

#include "arena/view/picture.h"

namespace arena {

// The world as its camera sees it, on a screen this many times wider than it is high.
Picture Stage(const Scene& scene, float aspect);

}  // namespace arena
