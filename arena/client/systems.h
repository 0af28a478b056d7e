#pragma once

#include <span>

#include "reel/system.h"

namespace arena {

// The one list that a client's live world and its replay world both run.
std::span<const reel::engine::System> ClientSystems();

// No system remembers anything for longer, so two worlds that have run this long agree.
inline constexpr double kLongestEffectSeconds = 4;

}  // namespace arena
