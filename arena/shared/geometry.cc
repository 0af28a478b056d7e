#include "arena/shared/geometry.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "glm/common.hpp"
#include "glm/vector_relational.hpp"

namespace arena {
namespace {

constexpr float kRadiansPerUnit = 2 * std::numbers::pi_v<float> / kUnitsPerTurn;

}  // namespace

bool Box::Overlaps(const Box& other) const {
  return glm::all(glm::lessThan(low, other.high)) && glm::all(glm::lessThan(other.low, high));
}

std::optional<float> Ray::Meets(const Box& box) const {
  float enters = 0;
  float leaves = std::numeric_limits<float>::infinity();
  for (int axis = 0; axis < 3; ++axis) {
    const float to_low = box.low[axis] - origin[axis];
    const float to_high = box.high[axis] - origin[axis];
    if (direction[axis] == 0) {
      if (to_low > 0 || to_high < 0) return std::nullopt;
      continue;
    }
    enters = std::max(enters, std::min(to_low / direction[axis], to_high / direction[axis]));
    leaves = std::min(leaves, std::max(to_low / direction[axis], to_high / direction[axis]));
  }
  return enters <= leaves ? std::optional(enters) : std::nullopt;
}

std::span<const Box> Level() {
  constexpr float kIn = kYardHalfWidth;
  constexpr float kOut = kIn + 1;
  static const auto boxes = std::to_array<Box>({
      {{-kOut, -kOut, -1}, {kOut, kOut, 0}},  // The floor, the roof and the walls.
      {{-kOut, -kOut, 8}, {kOut, kOut, 9}},
      {{-kOut, -kOut, 0}, {-kIn, kOut, 8}},
      {{kIn, -kOut, 0}, {kOut, kOut, 8}},
      {{-kOut, -kOut, 0}, {kOut, -kIn, 8}},
      {{-kOut, kIn, 0}, {kOut, kOut, 8}},
      {{-3, -3, 0}, {3, 3, 5}},  // The tower, a screen for each base, and cover.
      {{-14, -9, 0}, {-13, 9, 3}},
      {{13, -9, 0}, {14, 9, 3}},
      {{-9, 8, 0}, {-5, 12, 2.5F}},
      {{5, -12, 0}, {9, -8, 2.5F}},
      {{-8, -16, 0}, {-6, -7, 2.5F}},
      {{6, 7, 0}, {8, 16, 2.5F}},
      {{-1, 13, 0}, {1, 20, 3}},
      {{-1, -20, 0}, {1, -13, 3}},
  });
  return boxes;
}

float DistanceToLevel(const Ray& ray) {
  float nearest = 4 * kYardHalfWidth;
  for (const Box& box : Level()) nearest = std::min(nearest, ray.Meets(box).value_or(nearest));
  return nearest;
}

bool CanStand(glm::vec3 feet) {
  const Box player = PlayerBox(feet);
  return std::ranges::none_of(Level(), [&](const Box& box) { return box.Overlaps(player); });
}

glm::ivec3 Units(glm::vec3 metres) { return glm::round(metres * kUnitsPerMetre); }

Box PlayerBox(glm::vec3 feet) {
  return {feet - glm::vec3(0.4F, 0.4F, 0), feet + glm::vec3(0.4F, 0.4F, 1.8F)};
}

glm::vec3 Direction(float yaw, float pitch) {
  const float level = std::cos(pitch * kRadiansPerUnit);
  return {level * std::cos(yaw * kRadiansPerUnit), level * std::sin(yaw * kRadiansPerUnit),
          -std::sin(pitch * kRadiansPerUnit)};
}

Aim AimAlong(glm::vec3 direction) {
  const auto units = [](float radians) {
    return static_cast<int32_t>(std::lround(radians / kRadiansPerUnit));
  };
  return {units(std::atan2(direction.y, direction.x)) & (kUnitsPerTurn - 1),
          units(std::atan2(-direction.z, std::hypot(direction.x, direction.y)))};
}

}  // namespace arena
