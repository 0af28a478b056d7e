#pragma once

namespace reel {

// Through things that are in order, such as events or keys.
enum class Direction { kForward, kBackward };

}  // namespace reel
