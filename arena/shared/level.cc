#include "arena/shared/level.h"

#include <algorithm>
#include <vector>

namespace arena {
namespace {

std::vector<Block> MakeLevel() {
  using enum Surface;
  constexpr float kIn = kYardHalfWidth;
  constexpr float kOut = kIn + 1;
  std::vector<Block> blocks = {
      {{{-kOut, -kOut, -6}, {kOut, kOut, -5}}, kLava},
      {{{-2.5F, -8, -5}, {2.5F, 8, 0}}, kFloor},
      {{{-2.5F, -2.5F, 0}, {2.5F, 2.5F, 5}}, kWall},
  };
  // Red's half. Blue's is the same, turned about the tower.
  const std::vector<Block> half = {
      {{{-kOut, -kOut, -5}, {-2.5F, kOut, 0}}, kFloor},
      {{{-2.5F, 12, -5}, {2.5F, kOut, 0}}, kFloor},
      {{{-kOut, -kOut, 0}, {-kIn, kOut, 5}}, kRedBase},
      {{{-kIn, kIn, 0}, {kIn, kOut, 5}}, kWall},
      {{{-14, -8, 0}, {-13, -2, 3}}, kRedBase},
      {{{-14, 2, 0}, {-13, 8, 3}}, kRedBase},
      {{{-10, 9, 0}, {-7, 12, 2}}, kCover},
      {{{-11.5F, 10, 0}, {-10, 12, 1}}, kCover},
      {{{-8, -15, 0}, {-7, -8, 3}}, kWall},
      {{{-8, -2, 0}, {-6, 1, 1}}, kCover},
      {{{-1, 16, 0}, {1, kIn, 3}}, kWall},
  };
  for (const auto& [box, surface] : half) {
    blocks.push_back({box, surface});
    blocks.push_back({{{-box.high.x, -box.high.y, box.low.z}, {-box.low.x, -box.low.y, box.high.z}},
                      surface == kRedBase ? kBlueBase : surface});
  }
  return blocks;
}

// The places, in units, where a player's feet cannot be: each block, grown by the player's size.
struct Obstacle {
  glm::ivec3 low;
  glm::ivec3 high;
};

std::vector<Obstacle> MakeObstacles() {
  const Box player = PlayerBox({});
  std::vector<Obstacle> obstacles;
  for (const auto& [box, surface] : Level())
    obstacles.push_back({Units(box.low - player.high), Units(box.high - player.low)});
  return obstacles;
}

}  // namespace

std::span<const Block> Level() {
  static const std::vector<Block> blocks = MakeLevel();
  return blocks;
}

float DistanceToLevel(const Ray& ray) {
  float nearest = kOutOfSight;
  for (const Block& block : Level())
    nearest = std::min(nearest, ray.Meets(block.box).value_or(nearest));
  return nearest;
}

bool InSight(glm::vec3 from, glm::vec3 to) {
  return DistanceToLevel({from, Toward(to - from)}) >= glm::distance(from, to);
}

int32_t Sweep(glm::ivec3 feet, int axis, int32_t distance) {
  static const std::vector<Obstacle> obstacles = MakeObstacles();
  for (const Obstacle& obstacle : obstacles) {
    const auto within = [&](int other) {
      return obstacle.low[other] < feet[other] && feet[other] < obstacle.high[other];
    };
    if (!within((axis + 1) % 3) || !within((axis + 2) % 3)) continue;
    if (feet[axis] <= obstacle.low[axis])
      distance = std::min(distance, obstacle.low[axis] - feet[axis]);
    if (feet[axis] >= obstacle.high[axis])
      distance = std::max(distance, obstacle.high[axis] - feet[axis]);
  }
  return distance;
}

}  // namespace arena
