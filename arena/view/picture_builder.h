#pragma once

#include "arena/view/picture.h"

namespace arena {

// Builds the scene as its camera sees it, with no HUD. `aspect` is the screen's width over height.
Picture BuildPicture(const Scene& scene, float aspect);

}  // namespace arena
