#pragma once

#include "arena/view/picture.h"
#include "media/canvas.h"

namespace arena {

// Draws a label by itself, at this many pixels to the unit.
reel::Canvas Letter(const Label& label, float scale);

}  // namespace arena
