#include "media/floor_plans.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "glm/common.hpp"
#include "glm/geometric.hpp"
#include "glm/vec3.hpp"

namespace reel {
namespace {

constexpr int kPlanSide = 1600;  // The pixels along the longer side.
constexpr size_t kMaxDrawnFloors = 8;
// These are metres above the position of someone on the floor, which is somewhere between their
// feet and their waist. Walls are drawn where they cross the first. The second is below any
// ceiling.
constexpr double kWallHeight = 0.6;
constexpr double kCutHeight = 1.2;

// Each engine's exporter turns its axes into glTF's in its own way. Unity's is the odd one out, by
// half a turn.
glm::vec3 InPicture(glm::vec3 gltf, const Axes& axes) {
  const bool is_like_unity = axes.up == Axis::kY && axes.handedness == Handedness::kLeft;
  const float sign = is_like_unity ? -1 : 1;
  return {sign * gltf.x, sign * gltf.z, gltf.y};
}

// All of the geometry, but for scenery that is far from where anyone goes.
Area AreaToDraw(std::span<const Triangle> triangles, const Area& visited) {
  const double reach = std::max(visited.width(), visited.height()) / 2 + 20;
  Area area = visited;
  for (const Triangle& triangle : triangles) {
    for (const glm::vec3& corner : triangle.corners) {
      area.Include({std::clamp<double>(corner.x, visited.low.x - reach, visited.high.x + reach),
                    std::clamp<double>(corner.y, visited.low.y - reach, visited.high.y + reach)});
    }
  }
  return area;
}

// What is seen of a level from above, one pixel at a time.
class HeightBuffer {
 public:
  struct Cell {
    float height = -INFINITY;
    bool is_underside = false;  // So whatever is above it here is solid.
    glm::vec3 colour{};
  };

  HeightBuffer(const LevelMap& plan, double floor)
      : plan_(plan), floor_(floor), cells_(plan.picture.pixels().size()) {}

  const std::vector<Cell>& cells() const { return cells_; }

  void Add(const Triangle& triangle) {
    const glm::dvec3 a = InPixels(triangle.corners[0]);
    const glm::dvec3 b = InPixels(triangle.corners[1]);
    const glm::dvec3 c = InPixels(triangle.corners[2]);
    const double area = TwiceTheArea(a, b, c);
    // The picture's y runs downward, so a triangle that faces up has a negative area.
    const bool is_underside = area > 0;
    const double highest = floor_ + (is_underside ? kWallHeight : kCutHeight);
    if (area == 0 || std::min({a.z, b.z, c.z}) > highest) return;
    if (is_underside && triangle.colour.a < 1) return;

    const int width = plan_.picture.width();
    const auto [left, right] = Span({a.x, b.x, c.x}, width);
    const auto [top, bottom] = Span({a.y, b.y, c.y}, plan_.picture.height());
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        const glm::dvec3 centre(x + 0.5, y + 0.5, 0);
        const glm::dvec3 shares = glm::dvec3(TwiceTheArea(centre, b, c), TwiceTheArea(a, centre, c),
                                             TwiceTheArea(a, b, centre)) /
                                  area;
        if (std::min({shares.x, shares.y, shares.z}) < 0) continue;
        // A wall's underside is often at just the height of the floor that it stands on.
        const double height =
            glm::dot(shares, glm::dvec3(a.z, b.z, c.z)) + (is_underside ? 0.01 : 0);
        Cell& cell = cells_[y * width + x];
        if (height > highest || height <= cell.height) continue;
        cell = {static_cast<float>(height), is_underside, triangle.colour};
      }
    }
  }

  glm::dvec3 InPixels(glm::vec3 metres) const {
    return {(metres.x - plan_.area.low.x) / plan_.metres_per_pixel,
            (metres.y - plan_.area.low.y) / plan_.metres_per_pixel, metres.z};
  }

 private:
  static double TwiceTheArea(glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  }
  // The first row or column that these coordinates touch, and the one after the last.
  static std::pair<int, int> Span(std::initializer_list<double> coordinates, double size) {
    return {std::clamp(std::floor(std::min(coordinates)), 0.0, size),
            std::clamp(std::ceil(std::max(coordinates)), 0.0, size)};
  }

  const LevelMap& plan_;
  const double floor_;
  std::vector<Cell> cells_;
};

// Ground is darker the further it is below the floor, and has a hint of its own colour.
Rgba ColourOfCell(const HeightBuffer::Cell& cell, double floor) {
  constexpr Rgba kSolid = Rgba::FromHex(0x11141D);
  constexpr Rgba kGround = Rgba::FromHex(0x3C4660);
  if (std::isinf(cell.height)) return kBackdrop;
  if (cell.is_underside) return kSolid;
  const Rgba tinted = Mix(kGround, {cell.colour.r, cell.colour.g, cell.colour.b}, 0.12);
  const double rise = cell.height - floor;
  if (rise > 0) return Mix(tinted, kWhite, 0.12 * rise / kCutHeight);
  return Mix(tinted, kBackdrop, std::min(0.65, -rise / 6));
}

// The line along which a triangle crosses this height. It is empty if it does not.
std::vector<Point> Slice(const Triangle& triangle, double height, const HeightBuffer& buffer) {
  std::vector<Point> ends;
  for (size_t corner = 0; corner < 3; ++corner) {
    const glm::dvec3 from = buffer.InPixels(triangle.corners[corner]);
    const glm::dvec3 to = buffer.InPixels(triangle.corners[(corner + 1) % 3]);
    if ((from.z < height) == (to.z < height)) continue;
    const glm::dvec3 crossing = glm::mix(from, to, (height - from.z) / (to.z - from.z));
    ends.push_back({crossing.x, crossing.y});
  }
  return ends;
}

}  // namespace

FloorPlans::FloorPlans(std::vector<Triangle> triangles, const Axes& axes, const LevelMap& survey)
    : triangles_(std::move(triangles)), floors_(survey.floors) {
  for (Triangle& triangle : triangles_) {
    for (glm::vec3& corner : triangle.corners) corner = InPicture(corner, axes);
  }
  area_ = AreaToDraw(triangles_, survey.area);
}

const LevelMap& FloorPlans::At(std::optional<double> height) {
  double floor = floors_.front();
  if (height) {
    floor = std::ranges::min(floors_);
    for (const double other : floors_) {
      if (other <= *height + LevelMap::kStepHeight) floor = std::max(floor, other);
    }
  }
  if (const auto found = drawn_.find(floor); found != drawn_.end()) return found->second;
  if (drawn_.size() == kMaxDrawnFloors) drawn_.clear();
  return drawn_.emplace(floor, Draw(floor)).first->second;
}

LevelMap FloorPlans::Draw(double floor) const {
  LevelMap plan = LevelMap::Blank(area_, kPlanSide);
  plan.floor = floor;
  HeightBuffer buffer(plan, floor);
  for (const Triangle& triangle : triangles_) buffer.Add(triangle);
  std::ranges::transform(
      buffer.cells(), plan.picture.pixels().begin(),
      [&](const HeightBuffer::Cell& cell) { return OpaquePixel(ColourOfCell(cell, floor)); });

  constexpr Rgba kWall = Rgba::FromHex(0x93A0C2);
  for (const Triangle& triangle : triangles_) {
    const std::vector<Point> wall = Slice(triangle, floor + kWallHeight, buffer);
    if (!wall.empty()) plan.picture.Line(wall, 3, kWall.Faded(triangle.colour.a));
  }
  return plan;
}

}  // namespace reel
