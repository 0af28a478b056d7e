#pragma once

namespace reel {

// Which way to iterate over things that are in order, such as events or keys.
enum class Direction { kForward, kBackward };

}  // namespace reel
