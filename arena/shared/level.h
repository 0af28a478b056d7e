// The yard: a walled square with a base at each end, a tower, cover, and two pits.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "arena/shared/geometry.h"

namespace arena {

inline constexpr float kYardHalfWidth = 20;
inline constexpr float kFatalDepth = -4.5F;  // At the bottom of a pit, or over the wall.
inline constexpr float kOutOfSight = 4 * kYardHalfWidth;
inline constexpr int32_t kGravity = 5;  // Units a tick, each tick: about 20 m/s².

enum class Surface : uint8_t { kFloor, kWall, kCover, kRedBase, kBlueBase, kLava };

struct Block {
  Box box;
  Surface surface;
};

std::span<const Block> Blocks();
uint32_t HexColourOf(Surface surface);  // In sRGB.
// Finds the nearest face of a block within `reach`. Returns the point on it and its outward normal.
std::optional<Ray> SurfaceNear(glm::vec3 point, float reach);

Box BoxOf(const Barrier& barrier, const Body& body);

// The singleton for all that is solid: the blocks, and the barriers that are up.
struct Level {
  // Returns kOutOfSight for a ray that leaves for the sky.
  float DistanceAlong(const Ray& ray) const;
  bool InSight(glm::vec3 from, glm::vec3 to) const;

  // Players and debris both collide through Sweep and Slide, which work in whole units and so are
  // exact. `shape` is relative to the body's position.

  // Returns how much of a move along one axis can be made. A body inside a barrier may leave it.
  int32_t Sweep(const Box& shape, glm::ivec3 position, int axis, int32_t distance) const;
  // Moves the body by one tick. It slides along an obstacle, and loses its velocity on that axis.
  void Slide(const Box& shape, Body& body) const;

  bool operator==(const Level&) const = default;

  std::vector<Box> barriers;
};

}  // namespace arena
