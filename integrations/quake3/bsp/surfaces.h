// What the game draws of a map, as triangles.
#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "glm/ext/vector_float3.hpp"
#include "glm/ext/vector_float4.hpp"

namespace reel::quake3 {

// The corners are in metres along the game's axes, and go anticlockwise when seen from the front.
// The colour is linear RGBA, and its alpha is 1 unless a player can see through the surface.
using SurfaceVisitor =
    std::function<void(const std::array<glm::vec3, 3>& corners, glm::vec4 colour)>;

// Leaves out the sky, fog, flames and the like, and all that moves, such as doors and lifts. It
// throws std::runtime_error if the file is not a sound map.
void VisitSurfaces(std::string_view bsp_file, const SurfaceVisitor& visit);

}  // namespace reel::quake3
