// A picture of a level, estimated from where its players have been. From above it shows the paths
// that they took, lighter where they are higher. From the side it shows what they stood on.
#pragma once

#include <algorithm>
#include <limits>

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
  // Plays these ticks of the match to see where the players go.
  static absl::StatusOr<LevelMap> Survey(Source& source, const std::string& match, TickRange ticks,
                                         const ActorReader& actor_reader);

  double extent() const { return std::max(area.width(), area.height()); }

  Area area;  // In metres. It is never empty.
  double metres_per_pixel = 0;
  Canvas picture;
};

}  // namespace reel
