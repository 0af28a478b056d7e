// A picture of a level, estimated from where its players have been. From above it shows the paths
// that they took, lighter where they are higher. From the side it shows what they stood on.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"

#include "media/actor_reader.h"
#include "reel/source.h"

namespace reel {

// A bounding box, which starts empty.
struct Area {
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  void Include(Point point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  bool empty() const { return low.x > high.x; }
  double width() const { return high.x - low.x; }
  double height() const { return high.y - low.y; }
  Point centre() const { return {(low.x + high.x) / 2, (low.y + high.y) / 2}; }

  Point low{kInfinity, kInfinity};
  Point high{-kInfinity, -kInfinity};
};

inline constexpr Rgba kBackdrop = Rgba::FromHex(0x1C212E);

struct LevelMap {
  static constexpr double kLeastStoreyHeight = 1.5;  // In metres.
  static constexpr double kStepHeight = 0.4;  // Someone this far below a floor is still on it.

  static LevelMap Blank(Area area, int longer_side_pixels);
  // Plays these ticks of the match to see where the players go.
  static absl::StatusOr<LevelMap> Survey(Source& source, const std::string& match, TickRange ticks,
                                         const ActorReader& actor_reader);

  double extent() const { return std::max(area.width(), area.height()); }
  // Whether an actor at this height is a whole storey above or below the floor that is shown.
  bool IsOnAnotherFloor(double height) const {
    return floor && std::abs(height - *floor) > kLeastStoreyHeight + kStepHeight;
  }

  Area area;  // In metres. It is never empty.
  double metres_per_pixel = 0;
  Canvas picture;
  std::vector<double> floors;   // A survey's: the heights at which players walk, the busiest first.
  std::optional<double> floor;  // A plan's: the one that it shows. See floor_plans.h.
};

}  // namespace reel
