// A level is a map's geometry, as a binary glTF file (.glb). Reel uses its triangles and their
// materials' plain colours. docs/levels.md says what a file may hold.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "glm/ext/vector_float3.hpp"
#include "glm/ext/vector_float4.hpp"

namespace reel {

inline constexpr std::string_view kGlbMagic = "glTF";

struct Triangle {
  // In metres, with y up and right-handed. Seen from the front, they go anticlockwise.
  std::array<glm::vec3, 3> corners;
  glm::vec4 colour{1};  // Linear RGBA. A triangle blocks sight only if its alpha is 1.
};

// Takes any bytes, and fails with InvalidArgument unless they are sound glTF that refers to nothing
// outside itself. The size of the file is for the caller to limit.
absl::StatusOr<std::vector<Triangle>> ReadTriangles(std::string_view glb);
// The same, and that any reader of glTF can open the file. Returns how many triangles it has.
absl::StatusOr<size_t> CheckLevel(std::string_view glb);

std::string WriteGlb(std::span<const Triangle> triangles);

std::string Sha256OfLevel(std::string_view glb);  // In hexadecimal.
// The version that only this file can have: the first half of its SHA-256.
std::string ContentVersionOf(std::string_view glb);

// Converts a point from axes that have z up and are right-handed, as Quake's and Blender's are.
inline glm::vec3 FromZUp(glm::vec3 point) { return {point.x, point.z, -point.y}; }

}  // namespace reel
