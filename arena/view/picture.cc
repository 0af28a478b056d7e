#include "arena/view/picture.h"

#include <cmath>

#include "glm/ext/matrix_clip_space.hpp"
#include "glm/ext/matrix_transform.hpp"

namespace arena {
namespace {

constexpr float kFieldOfView = 1.15F;  // From top to bottom, in radians.

Colour Sunlit(Colour colour, glm::vec3 normal) {
  const float sun = glm::dot(normal, Toward({0.35F, -0.55F, 0.76F}));
  // What faces away is lit by the sky, and so is cooler as well as darker.
  return colour * glm::mix(Colour(0.46F, 0.50F, 0.64F, 1), Colour(1.06F, 1.02F, 0.96F, 1),
                           0.5F + 0.5F * sun);
}

}  // namespace

Placement Placement::Facing(glm::vec3 origin, glm::vec3 forward) {
  const bool vertical = forward.x == 0 && forward.y == 0;
  const glm::vec3 left = vertical ? glm::vec3(0, 1, 0) : Toward({-forward.y, forward.x, 0});
  return {origin, {forward, left, glm::cross(forward, left)}};
}

Placement Placement::Then(glm::vec3 offset, float tip) const {
  const float cosine = std::cos(tip);
  const float sine = std::sin(tip);
  return {(*this)(offset), axes * glm::mat3(cosine, 0, -sine, 0, 1, 0, sine, 0, cosine)};
}

void Mesh::Quad(glm::vec3 a, glm::vec3 b, glm::vec3 c, glm::vec3 d, Colour colour) {
  for (const glm::vec3 corner : {a, b, c, a, c, d}) vertices.push_back({corner, colour});
}

void Mesh::Cuboid(const Box& box, Colour colour, const Placement& placement, bool shaded) {
  for (int axis = 0; axis < 3; ++axis) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    for (const bool high : {false, true}) {
      const auto corner = [&](bool high_u, bool high_v) {
        glm::vec3 local;
        local[axis] = (high ? box.high : box.low)[axis];
        local[u] = (high_u ? box.high : box.low)[u];
        local[v] = (high_v ? box.high : box.low)[v];
        return placement(local);
      };
      Quad(corner(false, false), corner(high, !high), corner(true, true), corner(!high, high),
           shaded ? Sunlit(colour, placement.axes[axis] * (high ? 1.0F : -1.0F)) : colour);
    }
  }
}

void Mesh::Beam(glm::vec3 from, glm::vec3 to, float width, Colour colour) {
  Cuboid({{0, -width / 2, -width / 2}, {glm::distance(from, to), width / 2, width / 2}}, colour,
         Placement::Facing(from, Toward(to - from)), /*shaded=*/false);
}

void Mesh::Ball(glm::vec3 centre, float radius, Colour colour) {
  static const Mesh unit = [] {
    constexpr int32_t kStep = kUnitsPerTurn / 16;
    Mesh mesh;
    for (int32_t pitch = -4 * kStep; pitch < 4 * kStep; pitch += kStep) {
      for (int32_t yaw = 0; yaw < kUnitsPerTurn; yaw += kStep) {
        const auto at = [&](int across, int down) {
          return Direction(yaw + across * kStep, pitch + down * kStep);
        };
        mesh.Quad(at(0, 0), at(0, 1), at(1, 1), at(1, 0), {});
      }
    }
    return mesh;
  }();
  for (const Vertex& vertex : unit.vertices) {
    vertices.push_back({centre + radius * vertex.position, colour});
  }
}

void Mesh::Rectangle(glm::vec2 corner, glm::vec2 size, Colour colour) {
  const glm::vec2 far = corner + size;
  Quad({corner, 0}, {corner.x, far.y, 0}, {far, 0}, {far.x, corner.y, 0}, colour);
}

void Mesh::Line(glm::vec2 from, glm::vec2 to, float width, Colour colour) {
  const glm::vec2 along = glm::normalize(to - from) * (width / 2);
  const glm::vec2 side(-along.y, along.x);
  Quad({from - side, 0}, {from + side, 0}, {to + side, 0}, {to - side, 0}, colour);
}

glm::mat4 Picture::ViewProjection() const {
  return glm::perspective(kFieldOfView, width / kHeight, 0.05F, 400.0F) *
         glm::lookAt(camera.position, camera.position + camera.facing,
                     Placement::Facing({}, camera.facing).axes[2]);
}

std::optional<glm::vec2> Picture::Project(glm::vec3 point) const {
  const glm::vec4 clip = ViewProjection() * glm::vec4(point, 1);
  if (clip.w < 0.5F) return std::nullopt;
  return glm::vec2((1 + clip.x / clip.w) * width, (1 - clip.y / clip.w) * kHeight) / 2.0F;
}

}  // namespace arena
