// A player's input for one tick, and how it is packed into 64 bits for the network.
#pragma once

#include <array>
#include <optional>

#include "arena/shared/components.h"
#include "engine/net.h"

namespace arena {

struct Command {
  int32_t forward = 0;  // Each is -1, 0 or 1.
  int32_t left = 0;
  std::optional<Aim> aim;  // Absent until the player's first input comes.
  bool jump = false;       // For a dead player, it asks to respawn early.
  bool rifle = false;
  bool rocket = false;
  bool dash = false;
  bool freeze = false;
  bool barrier = false;
  Lag lag;  // As the client claims it, and then as the server grants it.

  // An input's parts, from its lowest bits up.
  struct Part {
    const char* name;
    int32_t minimum;
    int bits;
  };
  static constexpr auto kLayout = std::to_array<Part>({{"aimed", 0, 1},
                                                       {"yaw", 0, 16},
                                                       {"pitch", -kUnitsPerTurn / 4, 15},
                                                       {"forward", -1, 2},
                                                       {"left", -1, 2},
                                                       {"lag", 0, 12},
                                                       {"jump", 0, 1},
                                                       {"rifle", 0, 1},
                                                       {"rocket", 0, 1},
                                                       {"dash", 0, 1},
                                                       {"freeze", 0, 1},
                                                       {"barrier", 0, 1}});
  using Parts = std::array<int64_t, kLayout.size()>;

  static Parts Split(reel::engine::Input input);
  static reel::engine::Input Join(const Parts& parts);

  // Clamps any value that is out of range.
  reel::engine::Input Pack() const;
  static Command Unpack(reel::engine::Input input);
  // Only what Pack can make is valid.
  static bool Valid(reel::engine::Input input) { return Unpack(input).Pack() == input; }
};

}  // namespace arena
