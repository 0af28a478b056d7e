// The yard: a walled square with a base at each end, a tower, cover, and two pits.
#pragma once

#include <span>

#include "arena/shared/geometry.h"

namespace arena {

inline constexpr float kYardHalfWidth = 20;
inline constexpr float kFatalDepth = -4.5F;  // At the bottom of a pit, or over the wall.
inline constexpr float kOutOfSight = 4 * kYardHalfWidth;

enum class Surface : uint8_t { kFloor, kWall, kCover, kRedBase, kBlueBase, kLava };

struct Block {
  Box box;
  Surface surface;
};

std::span<const Block> Level();

// Gives kOutOfSight for a ray that leaves for the sky.
float DistanceToLevel(const Ray& ray);
bool InSight(glm::vec3 from, glm::vec3 to);
// How much of a move along one axis a player can make. It is all in units, and so exact.
int32_t Sweep(glm::ivec3 feet, int axis, int32_t distance);

}  // namespace arena
