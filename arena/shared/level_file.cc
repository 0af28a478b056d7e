#include "arena/shared/level_file.h"

#include <array>
#include <vector>

#include "glm/gtc/color_space.hpp"

#include "arena/shared/level.h"
#include "core/level/level.h"

namespace arena {
namespace {

glm::vec4 LinearColourOf(Surface surface) {
  const uint32_t hex = HexColourOf(surface);
  const glm::vec3 srgb = glm::vec3(hex >> 16, hex >> 8 & 0xFF, hex & 0xFF) / 255.0F;
  // It is rounded, so that the file is the same whatever library computes the power.
  return {glm::round(glm::convertSRGBToLinear(srgb) * 256.0F) / 256.0F, 1};
}

// Adds the face that looks out along the axis, on the block's high side or its low one.
void AddFace(const Block& block, int axis, bool is_high, std::vector<reel::Triangle>& triangles) {
  const int across = (axis + (is_high ? 1 : 2)) % 3;
  const int along = 3 - axis - across;
  const auto corner = [&](const glm::vec3& for_across, const glm::vec3& for_along) {
    glm::vec3 point = is_high ? block.box.high : block.box.low;
    point[across] = for_across[across];
    point[along] = for_along[along];
    return reel::FromZUp(point);
  };
  const auto& [low, high] = block.box;
  const glm::vec4 colour = LinearColourOf(block.surface);
  triangles.push_back({{corner(low, low), corner(high, low), corner(high, high)}, colour});
  triangles.push_back({{corner(low, low), corner(high, high), corner(low, high)}, colour});
}

reel::AddLevelRequest MakeLevelFile() {
  std::vector<reel::Triangle> triangles;
  for (const Block& block : Blocks()) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const bool is_high : {false, true}) AddFace(block, axis, is_high, triangles);
    }
  }
  const std::string glb = reel::WriteGlb(triangles);
  return {.map = "yard", .version = reel::ContentVersionOf(glb), .glb = glb};
}

}  // namespace

const reel::AddLevelRequest& LevelFile() {
  static const reel::AddLevelRequest file = MakeLevelFile();
  return file;
}

}  // namespace arena
