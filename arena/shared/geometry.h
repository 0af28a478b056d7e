// Boxes, rays and angles, in metres, and the level that is made of them.
#pragma once

#include <optional>
#include <span>

#include "glm/geometric.hpp"

#include "arena/shared/components.h"

namespace arena {

struct Box {
  glm::vec3 low;
  glm::vec3 high;

  bool Overlaps(const Box& other) const;
};

struct Ray {
  glm::vec3 origin;
  glm::vec3 direction;  // Of unit length.

  // How far along the ray it meets the box.
  std::optional<float> Meets(const Box& box) const;
  glm::vec3 At(float distance) const { return origin + direction * distance; }
};

inline constexpr float kYardHalfWidth = 20;
// Walls, floor and roof included, so every ray meets it.
std::span<const Box> Level();
float DistanceToLevel(const Ray& ray);
bool CanStand(glm::vec3 feet);

inline glm::vec3 Metres(glm::ivec3 units) { return glm::vec3(units) / kUnitsPerMetre; }
glm::ivec3 Units(glm::vec3 metres);
Box PlayerBox(glm::vec3 feet);
inline glm::vec3 Eye(glm::vec3 feet) { return feet + glm::vec3(0, 0, 1.6F); }
inline glm::vec3 Chest(glm::vec3 feet) { return feet + glm::vec3(0, 0, 1.2F); }

// Angles are in units of a turn.
glm::vec3 Direction(float yaw, float pitch);
Aim AimAlong(glm::vec3 direction);

}  // namespace arena
