#include "arena/shared/geometry.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "glm/common.hpp"

namespace arena {
namespace {

constexpr double kRadiansPerUnit = 2 * std::numbers::pi / kUnitsPerTurn;
constexpr int32_t kQuarterTurn = kUnitsPerTurn / 4;

// Taylor's series, which over half a turn either way is exact to a float's precision by x^21.
double Sine(double units) {
  const double x = std::remainder(units, kUnitsPerTurn) * kRadiansPerUnit;
  double sum = 1;
  for (int n = 20; n > 0; n -= 2) sum = 1 - sum * x * x / (n * (n + 1));
  return x * sum;
}

double Cosine(double units) { return Sine(units + kQuarterTurn); }

// From the nearest axis, adding the sine of what is left closes in on the angle cubically.
int32_t AngleOf(double x, double y) {
  const double length = std::sqrt(x * x + y * y);
  if (length == 0) return 0;
  double units = 0;
  if (std::abs(x) < std::abs(y)) {
    units = std::copysign(kQuarterTurn, y);
  } else if (x < 0) {
    units = 2 * kQuarterTurn;
  }
  for (int step = 0; step < 3; ++step) {
    units += (y * Cosine(units) - x * Sine(units)) / length / kRadiansPerUnit;
  }
  return static_cast<int32_t>(std::lround(units));
}

template <reel::Role kRole>
double NumberIn(const reel::Sample& sample, EntityId id) {
  static const reel::FieldId field = Replicator().schema().FieldsWith(kRole).front();
  return sample.Number(id, field).value_or(0);
}

}  // namespace

Box Box::Union(const Box& other) const {
  return {glm::min(low, other.low), glm::max(high, other.high)};
}

std::optional<float> Ray::Intersect(const Box& box) const {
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

glm::ivec3 Units(glm::vec3 metres) { return glm::round(metres * kUnitsPerMetre); }

Box PlayerBox(glm::vec3 feet) {
  return {feet - glm::vec3(0.375F, 0.375F, 0), feet + glm::vec3(0.375F, 0.375F, 1.8125F)};
}

glm::vec3 Toward(glm::vec3 vector) {
  const float length = glm::length(vector);
  return length > 0 ? vector / length : glm::vec3(0, 0, 1);
}

glm::vec3 Direction(double yaw, double pitch) {
  const double level = Cosine(pitch);
  return {level * Cosine(yaw), level * Sine(yaw), -Sine(pitch)};
}

Aim AimAlong(glm::vec3 direction) {
  const float level = glm::length(glm::vec3(direction.x, direction.y, 0));
  return ClampAim({AngleOf(direction.x, direction.y), AngleOf(level, -direction.z)});
}

Aim ClampAim(Aim aim) {
  constexpr int32_t kSteepest = kQuarterTurn - kUnitsPerTurn / 360;
  return {aim.yaw & (kUnitsPerTurn - 1), std::clamp(aim.pitch, -kSteepest, kSteepest)};
}

glm::vec3 PositionIn(const reel::Sample& sample, EntityId id) {
  using enum reel::Role;
  return glm::vec3(NumberIn<kPositionX>(sample, id), NumberIn<kPositionY>(sample, id),
                   NumberIn<kPositionZ>(sample, id)) /
         kUnitsPerMetre;
}

glm::vec3 FacingIn(const reel::Sample& sample, EntityId id) {
  return Direction(NumberIn<reel::Role::kYaw>(sample, id),
                   NumberIn<reel::Role::kPitch>(sample, id));
}

}  // namespace arena
