#pragma once

#include "arena/view/picture.h"
#include "media/canvas.h"

namespace arena {

// Draws a label on a canvas of its own. `scale` is the number of pixels to a screen unit.
reel::Canvas RasteriseLabel(const Label& label, float scale);

}  // namespace arena
