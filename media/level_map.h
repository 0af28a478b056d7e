// A level's shape, as far as it can be told from where its players have been: from above, the paths
// that they wore, lighter where it is higher; from the side, what they stood on.
#pragma once

#include <algorithm>
#include <limits>

#include "absl/status/statusor.h"

#include "media/actor_reader.h"
#include "reel/source.h"

namespace reel {

struct Area {
  static constexpr double kNowhere = std::numeric_limits<double>::infinity();

  void Include(Point point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  bool empty() const { return low.x > high.x; }
  double width() const { return high.x - low.x; }
  double height() const { return high.y - low.y; }
  Point centre() const { return {(low.x + high.x) / 2, (low.y + high.y) / 2}; }

  Point low{kNowhere, kNowhere};
  Point high{-kNowhere, -kNowhere};
};

inline constexpr Ink kBackdrop = Ink::Of(0x1C212E);

struct Ground {
  static absl::StatusOr<Ground> Survey(Source& source, const std::string& match, TickRange ticks,
                                       const Cast& cast);

  double extent() const { return std::max(area.width(), area.height()); }

  Area area;        // In metres. It is never empty.
  double cell = 0;  // The metres in a pixel of the picture.
  Canvas picture;
};

}  // namespace reel
