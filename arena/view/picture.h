// One frame to draw, as plain triangles and labels. Everything that decides how Arena looks fills
// one of these, and only the renderer knows of OpenGL.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "glm/ext/matrix_float3x3.hpp"
#include "glm/ext/vector_float2.hpp"
#include "glm/ext/vector_float4.hpp"

#include "arena/client/scene.h"

namespace arena {

using Colour = glm::vec4;

constexpr Colour Rgb(uint32_t hex, float alpha = 1) {
  const auto channel = [=](int shift) { return static_cast<float>(hex >> shift & 0xFF) / 255; };
  return {channel(16), channel(8), channel(0), alpha};
}
inline Colour Faded(Colour colour, float alpha) { return {glm::vec3(colour), colour.a * alpha}; }

inline constexpr Colour kOffWhite = Rgb(0xF5F2EA);
inline constexpr Colour kNearBlack = Rgb(0x14161F);
inline constexpr Colour kGrey = Rgb(0xB9BDCB);
inline constexpr Colour kAmber = Rgb(0xFFC247);
inline constexpr Colour kIce = Rgb(0xA8ECFF);
inline constexpr Colour kHaze = Rgb(0xF0CDB0);

inline Colour TeamColour(std::string_view team) {
  if (team == kRed) return Rgb(0xF2564B);
  if (team == kBlue) return Rgb(0x3D9BFF);
  return kOffWhite;
}

// A place, and the directions that are forward, left and up there.
struct Placement {
  static Placement Facing(glm::vec3 origin, glm::vec3 forward);

  glm::vec3 operator()(glm::vec3 local) const { return origin + axes * local; }
  // Moved by `offset` in its own terms, and then tipped forward by this many radians.
  Placement Then(glm::vec3 offset, float tip = 0) const;

  glm::vec3 origin{};
  glm::mat3 axes{1};
};

struct Mesh {
  struct Vertex {
    glm::vec3 position;
    Colour colour;
  };

  // Corners go anticlockwise, seen from the front.
  void Quad(glm::vec3 a, glm::vec3 b, glm::vec3 c, glm::vec3 d, Colour colour);
  // Each face is shaded by the sun, unless it gives its own light.
  void Cuboid(const Box& box, Colour colour, const Placement& placement = {}, bool shaded = true);
  void Beam(glm::vec3 from, glm::vec3 to, float width, Colour colour);
  void Ball(glm::vec3 centre, float radius, Colour colour);
  // These two are in screen coordinates.
  void Rectangle(glm::vec2 corner, glm::vec2 size, Colour colour);
  void Line(glm::vec2 from, glm::vec2 to, float width, Colour colour);

  std::vector<Vertex> vertices;
};

// A line of text. Its characters are drawn as they are, never read as markup.
struct Label {
  struct Span {
    std::string text;
    Colour colour = kOffWhite;
  };
  enum class Anchor : uint8_t { kLeft, kCentre, kRight };

  std::vector<Span> spans;
  glm::vec2 position{};  // Where the middle of its anchored edge goes.
  float size = 16;
  Anchor anchor = Anchor::kLeft;
  bool plate = false;  // Whether it has a dark backing.
};

struct Picture {
  // The screen is this high in the units of `panels` and `labels`, whatever its pixels.
  static constexpr float kHeight = 720;

  // Where on the screen a point is, if it is in front of the camera.
  std::optional<glm::vec2> Project(glm::vec3 point) const;
  glm::mat4 ViewProjection() const;

  float width = 1280;
  Camera camera;
  // In the order in which they are drawn.
  Mesh level;
  Mesh solids;
  Mesh sky;
  Mesh glows;  // Translucent.
  Mesh hands;  // In front of all of those.
  Mesh panels;
  std::vector<Label> labels;
};

}  // namespace arena
