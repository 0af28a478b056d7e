// Boxes, rays and angles, in metres. All of it comes out the same to the bit on any compiler and
// processor, because it uses only the operations that IEEE 754 fixes, and no library's sines.
#pragma once

#include <optional>

#include "glm/ext/vector_float3.hpp"
#include "glm/geometric.hpp"

#include "arena/shared/components.h"
#include "reel/timeline.h"

namespace arena {

struct Box {
  glm::vec3 low;
  glm::vec3 high;

  Box Union(const Box& other) const;  // The smallest box that holds both.
  bool operator==(const Box&) const = default;
};

struct Ray {
  glm::vec3 origin;
  glm::vec3 direction;  // Of unit length.

  // Returns how far along the ray it enters the box, or nothing if it misses.
  std::optional<float> Intersect(const Box& box) const;
  glm::vec3 At(float distance) const { return origin + direction * distance; }
};

inline glm::vec3 Metres(glm::ivec3 units) { return glm::vec3(units) / kUnitsPerMetre; }
glm::ivec3 Units(glm::vec3 metres);
Box PlayerBox(glm::vec3 feet);
inline glm::vec3 Eye(glm::vec3 feet) { return feet + glm::vec3(0, 0, 1.6F); }
inline glm::vec3 Chest(glm::vec3 feet) { return feet + glm::vec3(0, 0, 1.1F); }
// A direction of unit length, which is straight up if the vector has none.
glm::vec3 Toward(glm::vec3 vector);

// Angles are in units of a turn.
glm::vec3 Direction(double yaw, double pitch);
inline glm::vec3 Direction(Aim aim) { return Direction(aim.yaw, aim.pitch); }
Aim AimAlong(glm::vec3 direction);
// The signed angle from one yaw to another, the short way round.
inline int32_t Turn(int32_t from, int32_t to) { return static_cast<int16_t>(to - from); }
// Brings the yaw within a turn, and stops the pitch just short of the vertical.
Aim ClampAim(Aim aim);

// Where a body is between ticks, and which way it faces. The server's rewind and a kill cam both
// place their targets with these, which is why they agree. The entity must have the components.
glm::vec3 PositionIn(const reel::Sample& sample, EntityId id);
glm::vec3 FacingIn(const reel::Sample& sample, EntityId id);

}  // namespace arena
