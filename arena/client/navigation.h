// How bots find their way: a grid over the yard, with each cell's distance from each landmark.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "arena/shared/level.h"
#include "engine/background.h"

namespace arena {

class NavGrid {
 public:
  static constexpr size_t kLandmarks = 14;
  static glm::vec3 Landmark(size_t number);

  explicit NavGrid(Level level);

  // Where to walk next, or nothing if there is no way from here.
  std::optional<glm::vec3> Waypoint(glm::vec3 feet, size_t landmark) const;
  const Level& level() const { return level_; }

 private:
  static constexpr int kSide = 2 * kYardHalfWidth;  // Cells, each a metre square.
  using Distances = std::array<uint16_t, size_t{kSide} * kSide>;

  Level level_;
  std::vector<Distances> distances_;  // By landmark.
};

// Keeps a grid up to date, on another thread. It goes by the barriers that the server has
// confirmed, and is no part of any prediction, so it is never rolled back.
class Navigator {
 public:
  static constexpr Tick kRebuildTicks = 8;

  // Returns the current grid, or null until the first is ready.
  const NavGrid* Update(Tick now, World& seen);

 private:
  reel::engine::Background<NavGrid> grid_;
};

}  // namespace arena
