#include "arena/shared/level.h"

#include <algorithm>
#include <array>
#include <vector>

#include "glm/common.hpp"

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

// A box in whole units.
struct Solid {
  explicit Solid(const Box& box) : low(Units(box.low)), high(Units(box.high)) {}

  glm::ivec3 low;
  glm::ivec3 high;
};

// Visits the level's blocks, and then its barriers.
void ForEachSolid(const Level& level, const auto& visit) {
  static const std::vector<Solid> solids = [] {
    std::vector<Solid> all;
    for (const Block& block : Blocks()) all.emplace_back(block.box);
    return all;
  }();
  for (const Solid& solid : solids) visit(solid);
  for (const Box& barrier : level.barriers) visit(Solid(barrier));
}

int LargestAxis(glm::vec3 vector) {
  if (vector.z >= std::max(vector.x, vector.y)) return 2;
  return vector.y >= vector.x ? 1 : 0;
}

int32_t SweepSolid(const Level& level, const Solid& shape, glm::ivec3 position, int axis,
                   int32_t distance) {
  if (distance == 0) return 0;
  const glm::ivec3 low = position + shape.low;
  const glm::ivec3 high = position + shape.high;
  ForEachSolid(level, [&](const Solid& solid) {
    const auto abreast = [&](int other) {
      return solid.low[other] < high[other] && low[other] < solid.high[other];
    };
    if (!abreast((axis + 1) % 3) || !abreast((axis + 2) % 3)) return;
    if (high[axis] <= solid.low[axis]) distance = std::min(distance, solid.low[axis] - high[axis]);
    if (low[axis] >= solid.high[axis]) distance = std::max(distance, solid.high[axis] - low[axis]);
  });
  return distance;
}

}  // namespace

std::span<const Block> Blocks() {
  static const std::vector<Block> blocks = MakeLevel();
  return blocks;
}

uint32_t HexColourOf(Surface surface) {
  constexpr std::array<uint32_t, 6> kBySurface = {0x9C9FAE, 0xE6DFD2, 0xD9A860,
                                                  0xE3A79C, 0x9DBEE6, 0xFF7A2E};
  return kBySurface.at(static_cast<size_t>(surface));
}

std::optional<Ray> SurfaceNear(glm::vec3 point, float reach) {
  std::optional<Ray> nearest;
  for (const auto& [box, surface] : Blocks()) {
    const glm::vec3 on = glm::clamp(point, box.low, box.high);
    if (glm::distance(point, on) >= reach) continue;
    reach = glm::distance(point, on);
    const glm::vec3 beyond = glm::max(box.low - point, point - box.high);
    const int axis = LargestAxis(beyond);
    const bool upper = 2 * point[axis] > box.low[axis] + box.high[axis];
    nearest = {on, {}};
    nearest->origin[axis] = upper ? box.high[axis] : box.low[axis];
    nearest->direction[axis] = upper ? 1 : -1;
  }
  return nearest;
}

Box BoxOf(const Barrier& barrier, const Body& body) {
  const glm::vec3 half = barrier.faces_x ? glm::vec3(0.125F, 2, 0) : glm::vec3(2, 0.125F, 0);
  const glm::vec3 foot = Metres(body.position);
  return {foot - half, foot + half + glm::vec3(0, 0, 2.5F)};
}

float Level::DistanceAlong(const Ray& ray) const {
  float nearest = kOutOfSight;
  for (const Block& block : Blocks()) {
    nearest = std::min(nearest, ray.Intersect(block.box).value_or(nearest));
  }
  for (const Box& barrier : barriers) {
    nearest = std::min(nearest, ray.Intersect(barrier).value_or(nearest));
  }
  return nearest;
}

bool Level::InSight(glm::vec3 from, glm::vec3 to) const {
  return DistanceAlong({from, Toward(to - from)}) >= glm::distance(from, to);
}

int32_t Level::Sweep(const Box& shape, glm::ivec3 position, int axis, int32_t distance) const {
  return SweepSolid(*this, Solid(shape), position, axis, distance);
}

void Level::Slide(const Box& shape, Body& body) const {
  const Solid solid(shape);
  for (int axis = 0; axis < 3; ++axis) {
    const int32_t moved = SweepSolid(*this, solid, body.position, axis, body.velocity[axis]);
    body.position[axis] += moved;
    if (moved != body.velocity[axis]) body.velocity[axis] = 0;
  }
}

}  // namespace arena
