#include <map>
#include <sstream>

#include "glm/common.hpp"

#include "core/level/level.h"
#include "tiny_gltf.h"

namespace reel {
namespace {

// The triangles of one colour. Corners that are at the same place share a vertex.
struct IndexedMesh {
  using Vertex = std::array<float, 3>;

  void Add(glm::vec3 corner) {
    const Vertex vertex = {corner.x, corner.y, corner.z};
    const auto [entry, is_new] = index_of.try_emplace(vertex, vertices.size());
    if (is_new) vertices.push_back(vertex);
    indices.push_back(entry->second);
    low = glm::min(low, corner);
    high = glm::max(high, corner);
  }

  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  std::map<Vertex, uint32_t> index_of;
  glm::vec3 low{INFINITY};
  glm::vec3 high{-INFINITY};
};

// Appends the elements to the model's buffer, and returns the index of their accessor.
template <class Element>
int AddAccessor(tinygltf::Model& model, const std::vector<Element>& elements, int type,
                int component_type) {
  std::vector<unsigned char>& data = model.buffers.front().data;
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = elements.size() * sizeof(Element);
  const auto* bytes = reinterpret_cast<const unsigned char*>(elements.data());
  data.insert(data.end(), bytes, bytes + view.byteLength);

  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
  accessor.type = type;
  accessor.componentType = component_type;
  accessor.count = elements.size();
  return static_cast<int>(model.accessors.size()) - 1;
}

int AddMaterial(tinygltf::Model& model, const std::array<float, 4>& colour) {
  tinygltf::Material& material = model.materials.emplace_back();
  material.pbrMetallicRoughness.baseColorFactor.assign(colour.begin(), colour.end());
  material.pbrMetallicRoughness.metallicFactor = 0;
  if (colour[3] < 1) material.alphaMode = "BLEND";
  return static_cast<int>(model.materials.size()) - 1;
}

void AddPrimitive(tinygltf::Model& model, const std::array<float, 4>& colour,
                  const IndexedMesh& mesh) {
  tinygltf::Primitive& primitive = model.meshes.front().primitives.emplace_back();
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.material = AddMaterial(model, colour);
  primitive.indices =
      AddAccessor(model, mesh.indices, TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
  primitive.attributes["POSITION"] =
      AddAccessor(model, mesh.vertices, TINYGLTF_TYPE_VEC3, TINYGLTF_COMPONENT_TYPE_FLOAT);
  model.accessors.back().minValues = {mesh.low.x, mesh.low.y, mesh.low.z};
  model.accessors.back().maxValues = {mesh.high.x, mesh.high.y, mesh.high.z};
}

}  // namespace

std::string WriteGlb(std::span<const Triangle> triangles) {
  std::map<std::array<float, 4>, IndexedMesh> by_colour;
  for (const auto& [corners, colour] : triangles) {
    IndexedMesh& mesh = by_colour[{colour.r, colour.g, colour.b, colour.a}];
    for (const glm::vec3& corner : corners) mesh.Add(corner);
  }

  tinygltf::Model model;
  model.asset.generator = "Reel";
  model.defaultScene = 0;
  model.scenes.emplace_back().nodes = {0};
  model.nodes.emplace_back().mesh = 0;
  model.meshes.emplace_back();
  model.buffers.emplace_back();
  for (const auto& [colour, mesh] : by_colour) AddPrimitive(model, colour, mesh);

  std::ostringstream glb;
  tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, glb, /*prettyPrint=*/false,
                                              /*writeBinary=*/true);
  return std::move(glb).str();
}

}  // namespace reel
