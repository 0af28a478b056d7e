#include "arena/client/navigation.h"

#include <algorithm>
#include <cmath>

namespace arena {
namespace {

constexpr int kCells = 2 * kYardHalfWidth;
constexpr uint16_t kUnreached = UINT16_MAX - 1;
constexpr uint16_t kBlocked = UINT16_MAX;
constexpr std::array kBeside = {1, -1, kCells, -kCells};
constexpr std::array kAround = {1,          -1,         kCells,     -kCells,
                                kCells + 1, kCells - 1, 1 - kCells, -1 - kCells};

// The outermost ring is never open, so every cell that this gives has eight neighbours.
int CellOf(glm::vec3 point) {
  const auto along = [](float metres) {
    return static_cast<int>(std::clamp(metres + kYardHalfWidth, 1.0F, kCells - 2.0F));
  };
  return along(point.y) * kCells + along(point.x);
}

glm::vec3 CentreOf(int cell) {
  const int row = cell / kCells;
  return glm::vec3(cell % kCells, row, 0) +
         glm::vec3(0.5F - kYardHalfWidth, 0.5F - kYardHalfWidth, 0);
}

bool IsOpen(const Level& level, int cell) {
  const glm::vec3 centre = CentreOf(cell);
  const auto within = [](const Box& box, glm::vec3 point, float margin) {
    return point.x >= box.low.x - margin && point.x <= box.high.x + margin &&
           point.y >= box.low.y - margin && point.y <= box.high.y + margin;
  };
  const auto in_the_way = [&](const Box& box) {
    return box.high.z > 0 && box.low.z < PlayerBox({}).high.z && within(box, centre, 0.45F);
  };
  const auto floored = [&](int step) {
    return std::ranges::any_of(Blocks(), [&](const Block& block) {
      return block.surface == Surface::kFloor && within(block.box, CentreOf(cell + step), 0);
    });
  };
  return CellOf(centre) == cell && std::ranges::none_of(level.barriers, in_the_way) &&
         std::ranges::none_of(Blocks(), in_the_way, &Block::box) &&
         std::ranges::all_of(kAround, floored);
}

// Whether a player, and not only a ray, can go straight there.
bool IsWalkable(const Level& level, glm::vec3 from, glm::vec3 to) {
  const glm::vec3 girth(0.37F, 0.37F, 0);
  const Ray knee{from + glm::vec3(0, 0, 0.5F), Toward(to - from)};
  const auto in_the_way = [&](const Box& box) {
    return knee.Intersect({box.low - girth, box.high + girth}).value_or(kOutOfSight) <
           glm::distance(from, to);
  };
  return std::ranges::none_of(level.barriers, in_the_way) &&
         std::ranges::none_of(Blocks(), in_the_way, &Block::box);
}

// A breadth-first search, which gives each open cell its distance from `start`.
void FloodFill(int start, std::span<uint16_t> distances) {
  if (distances[start] == kBlocked) return;
  distances[start] = 0;
  std::vector<int> reached = {start};
  for (size_t next = 0; next < reached.size(); ++next) {
    const int cell = reached[next];
    for (const int step : kBeside) {
      const int neighbour = cell + step;
      if (distances[neighbour] != kUnreached) continue;
      distances[neighbour] = distances[cell] + 1;
      reached.push_back(neighbour);
    }
  }
}

}  // namespace

glm::vec3 NavGrid::Landmark(size_t number) {
  constexpr std::array<std::array<float, 2>, kLandmarks / 2> kHalf = {{{-16.5F, 12.5F},
                                                                       {-16.5F, -12.5F},
                                                                       {-10.5F, 0.5F},
                                                                       {-10.5F, -11.5F},
                                                                       {-5.5F, 14.5F},
                                                                       {-4.5F, -5.5F},
                                                                       {0.5F, 5.5F}}};
  const auto [x, y] = kHalf[number / 2];
  return glm::vec3(x, y, 0) * (number % 2 == 0 ? 1.0F : -1.0F);
}

NavGrid::NavGrid(Level level) : level_(std::move(level)) {
  Distances blank;
  for (int cell = 0; cell < kCells * kCells; ++cell) {
    blank[cell] = IsOpen(level_, cell) ? kUnreached : kBlocked;
  }
  distances_.assign(kLandmarks, blank);
  for (size_t landmark = 0; landmark < kLandmarks; ++landmark) {
    FloodFill(CellOf(Landmark(landmark)), distances_[landmark]);
  }
}

// Follows falling distances for as long as a straight walk gets there, which cuts the corners.
std::optional<glm::vec3> NavGrid::Waypoint(glm::vec3 feet, size_t landmark) const {
  constexpr int kLookahead = 3;
  const Distances& distances = distances_[landmark];
  int cell = CellOf(feet);
  for (int steps = 0; steps < kLookahead; ++steps) {
    int best = cell;
    for (const int step : kAround) {
      const int neighbour = cell + step;
      const bool nearer = distances[neighbour] < std::min(distances[best], kUnreached);
      if (nearer && IsWalkable(level_, feet, CentreOf(neighbour))) best = neighbour;
    }
    if (best == cell) break;
    cell = best;
  }
  return distances[cell] < kUnreached ? std::optional(CentreOf(cell)) : std::nullopt;
}

const NavGrid* Navigator::Update(Tick now, World& seen) {
  const NavGrid* grid = grid_.At(now);
  if (grid_.busy()) return grid;
  Level level;
  for (auto [entity, barrier, body] : seen.view<const Barrier, const Body>()) {
    level.barriers.push_back(BoxOf(barrier, body));
  }
  if (grid == nullptr || grid->level() != level) {
    grid_.Start(now + kRebuildTicks, [level] { return NavGrid(level); });
  }
  return grid;
}

}  // namespace arena
