// Small levels to test with.
#pragma once

#include <string>
#include <vector>

#include "nlohmann/json.hpp"

#include "core/base/little_endian.h"
#include "core/level/level.h"

namespace reel::test {

// A level square that faces up, from (x, z) to (x + side, z + side) in glTF's axes.
inline void AddSquare(std::vector<Triangle>& triangles, glm::vec3 corner, float side,
                      glm::vec4 colour = glm::vec4(1)) {
  const glm::vec3 across(side, 0, 0);
  const glm::vec3 along(0, 0, side);
  triangles.push_back({{corner, corner + along, corner + across}, colour});
  triangles.push_back({{corner + across, corner + along, corner + across + along}, colour});
}

// Each height gives another file.
inline std::string FloorAt(float height) {
  std::vector<Triangle> triangles;
  AddSquare(triangles, {0, height, 0}, 10);
  return WriteGlb(triangles);
}

// Frames any JSON and any bytes as a .glb file.
inline std::string GlbOf(const nlohmann::json& gltf, std::string binary) {
  std::string json = gltf.dump();
  json.resize((json.size() + 3) / 4 * 4, ' ');
  binary.resize((binary.size() + 3) / 4 * 4);
  std::string glb = "glTF";
  AppendFixed<uint32_t>(glb, 2);
  AppendFixed<uint32_t>(glb, 28 + json.size() + binary.size());
  AppendFixed<uint32_t>(glb, json.size());
  glb += "JSON" + json;
  AppendFixed<uint32_t>(glb, binary.size());
  return glb + std::string("BIN\0", 4) + binary;
}

// A unit square's four corners, and the six indices of its two triangles.
struct SquareGltf {
  std::string File() const { return GlbOf(json, binary); }

  static std::string Binary() {
    const std::array<float, 12> corners = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
    return std::string(reinterpret_cast<const char*>(corners.data()), sizeof(corners)) +
           std::string("\0\1\2\2\1\3", 6);
  }

  nlohmann::json json = nlohmann::json::parse(R"({
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 6}],
    "buffers": [{"byteLength": 54}]})");
  std::string binary = Binary();
};

}  // namespace reel::test
