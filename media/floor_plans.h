// Pictures of a level's real geometry from above, one for each floor that players walk on.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/level/level.h"
#include "media/level_map.h"
#include "reel/axes.h"

namespace reel {

class FloorPlans {
 public:
  // `survey` says where the players go, and so which floors there are and how much is drawn.
  FloorPlans(std::vector<Triangle> triangles, const Axes& axes, const LevelMap& survey);

  // The floor that an actor at this height is on or, with no height, the busiest. What is above it
  // is cut away.
  const LevelMap& At(std::optional<double> height);

 private:
  LevelMap Draw(double floor) const;

  std::vector<Triangle> triangles_;  // Their x and y are the picture's, and z is the height.
  Area area_;
  std::vector<double> floors_;
  std::map<double, LevelMap> drawn_;  // By floor.
};

}  // namespace reel
