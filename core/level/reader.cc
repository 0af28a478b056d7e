#include <cstring>
#include <functional>
#include <stdexcept>
#include <utility>

#include "glm/gtc/matrix_transform.hpp"
#include "glm/gtc/quaternion.hpp"
#include "glm/gtc/type_ptr.hpp"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/level/gltf_model.h"
#include "core/level/level.h"
#include "core/model/levels.h"
#include "reel/limits.h"

namespace reel {
namespace {

using TriangleVisitor = std::function<void(const Triangle&)>;

constexpr float kMaxMetres = 1e6;
constexpr double kSeeThroughAlpha = 0.5;

// The elements of an accessor that ParseGlb has checked.
class Elements {
 public:
  Elements(const tinygltf::Model& model, int index) : accessor_(model.accessors.at(index)) {
    const tinygltf::BufferView& view = model.bufferViews[accessor_.bufferView];
    first_ = model.buffers.front().data.data() + view.byteOffset + accessor_.byteOffset;
    stride_ = accessor_.ByteStride(view);
  }

  size_t size() const { return accessor_.count; }
  bool ArePoints() const { return Are(TINYGLTF_TYPE_VEC3, TINYGLTF_COMPONENT_TYPE_FLOAT); }
  bool AreIndices() const {
    return Are(TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) ||
           Are(TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) ||
           Are(TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
  }

  glm::vec3 Point(size_t index) const {
    std::array<float, 3> point{};
    std::memcpy(point.data(), At(index), sizeof(point));
    return glm::make_vec3(point.data());
  }
  uint32_t Index(size_t index) const {
    uint32_t value = 0;
    std::memcpy(&value, At(index), tinygltf::GetComponentSizeInBytes(accessor_.componentType));
    return value;
  }

 private:
  bool Are(int type, int component_type) const {
    return accessor_.type == type && accessor_.componentType == component_type;
  }
  const unsigned char* At(size_t index) const {
    if (index >= size()) throw std::out_of_range("an element of an accessor");
    return first_ + index * stride_;
  }

  const tinygltf::Accessor& accessor_;
  const unsigned char* first_ = nullptr;
  size_t stride_ = 0;
};

glm::dmat4 TransformOf(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
  glm::dmat4 transform(1);
  if (node.translation.size() == 3) {
    transform = glm::translate(transform, glm::make_vec3(node.translation.data()));
  }
  if (const std::vector<double>& xyzw = node.rotation; xyzw.size() == 4) {
    transform *= glm::mat4_cast(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
  }
  if (node.scale.size() == 3) transform = glm::scale(transform, glm::make_vec3(node.scale.data()));
  return transform;
}

glm::vec4 ColourOf(const tinygltf::Material& material) {
  const std::vector<double>& factor = material.pbrMetallicRoughness.baseColorFactor;
  const glm::dvec4 colour = factor.size() == 4 ? glm::make_vec4(factor.data()) : glm::dvec4(1);
  const bool is_see_through = material.alphaMode == "BLEND" || material.alphaMode == "MASK";
  return {glm::clamp(glm::dvec3(colour), 0.0, 1.0), is_see_through ? kSeeThroughAlpha : 1};
}

// Points and lines have none.
size_t TriangleCount(int mode, size_t vertices) {
  if (mode == TINYGLTF_MODE_TRIANGLES) return vertices / 3;
  const bool is_joined = mode == TINYGLTF_MODE_TRIANGLE_STRIP || mode == TINYGLTF_MODE_TRIANGLE_FAN;
  return is_joined && vertices >= 3 ? vertices - 2 : 0;
}

std::array<size_t, 3> VerticesOfTriangle(int mode, size_t number) {
  if (mode == TINYGLTF_MODE_TRIANGLES) return {3 * number, 3 * number + 1, 3 * number + 2};
  if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {number + 1, number + 2, 0};
  return {number, number + 1 + number % 2, number + 2 - number % 2};
}

// Visits every triangle of a model's scene. It throws std::out_of_range at a bad index.
class SceneWalker {
 public:
  SceneWalker(const tinygltf::Model& model, const TriangleVisitor& visit)
      : model_(model), visit_(visit) {}

  absl::Status Walk() {
    std::vector<std::pair<int, glm::dmat4>> pending;  // Each node, with its parent's transform.
    for (const int root : model_.scenes.at(std::max(model_.defaultScene, 0)).nodes) {
      pending.emplace_back(root, glm::dmat4(1));
    }
    std::vector<bool> is_visited(model_.nodes.size());
    while (!pending.empty()) {
      const auto [index, parent] = pending.back();
      pending.pop_back();
      const tinygltf::Node& node = model_.nodes.at(index);
      if (is_visited[index]) return InvalidArgument("node {} is in its scene twice", index);
      is_visited[index] = true;
      const glm::dmat4 transform = parent * TransformOf(node);
      for (const int child : node.children) pending.emplace_back(child, transform);
      if (node.mesh < 0) continue;
      for (const tinygltf::Primitive& primitive : model_.meshes.at(node.mesh).primitives) {
        REEL_RETURN_IF_ERROR(WalkPrimitive(primitive, transform));
      }
    }
    return absl::OkStatus();
  }

 private:
  absl::Status WalkPrimitive(const tinygltf::Primitive& primitive, const glm::dmat4& transform) {
    const auto position = primitive.attributes.find("POSITION");
    if (position == primitive.attributes.end()) return Spend(1);
    const Elements points(model_, position->second);
    std::optional<Elements> indices;
    if (primitive.indices >= 0) indices.emplace(model_, primitive.indices);
    if (!points.ArePoints() || (indices && !indices->AreIndices())) {
      return InvalidArgument("a mesh's positions must be floats, and its indices whole numbers");
    }
    const size_t count = TriangleCount(primitive.mode, indices ? indices->size() : points.size());
    REEL_RETURN_IF_ERROR(Spend(std::max<size_t>(count, 1)));

    Triangle triangle;
    if (primitive.material >= 0)
      triangle.colour = ColourOf(model_.materials.at(primitive.material));
    const bool is_mirrored = glm::determinant(transform) < 0;
    for (size_t number = 0; number < count; ++number) {
      std::array<size_t, 3> vertices = VerticesOfTriangle(primitive.mode, number);
      if (is_mirrored) std::swap(vertices[1], vertices[2]);
      for (size_t corner = 0; corner < 3; ++corner) {
        const size_t vertex = indices ? indices->Index(vertices[corner]) : vertices[corner];
        const glm::dvec3 point = transform * glm::dvec4(points.Point(vertex), 1);
        if (!(glm::length(point) <= kMaxMetres)) {
          return InvalidArgument("a vertex is not a number, or is over {} km from the origin",
                                 kMaxMetres / 1000);
        }
        triangle.corners[corner] = point;
      }
      visit_(triangle);
    }
    return absl::OkStatus();
  }

  // A mesh counts each time that a node places it.
  absl::Status Spend(size_t triangles) {
    spent_ += triangles;
    return spent_ <= kMaxLevelTriangles ? absl::OkStatus() : TooManyTriangles();
  }

  const tinygltf::Model& model_;
  const TriangleVisitor& visit_;
  size_t spent_ = 0;
};

absl::StatusOr<size_t> VisitTriangles(const tinygltf::Model& model, const TriangleVisitor& visit) {
  if (model.scenes.empty()) return InvalidArgument("it has no scene");
  size_t count = 0;
  const TriangleVisitor count_and_visit = [&](const Triangle& triangle) {
    ++count;
    visit(triangle);
  };
  try {
    REEL_RETURN_IF_ERROR(SceneWalker(model, count_and_visit).Walk());
  } catch (const std::out_of_range&) {
    return InvalidArgument("it uses a node, a mesh, a material or a vertex that it does not have");
  }
  if (count == 0) return InvalidArgument("its scene has no triangles");
  return count;
}

}  // namespace

absl::StatusOr<std::vector<Triangle>> ReadTriangles(std::string_view glb) {
  REEL_ASSIGN_OR_RETURN(const tinygltf::Model model, ParseGlb(glb));
  std::vector<Triangle> triangles;
  const auto keep = [&](const Triangle& triangle) { triangles.push_back(triangle); };
  REEL_RETURN_IF_ERROR(VisitTriangles(model, keep).status());
  return triangles;
}

absl::StatusOr<size_t> CheckLevel(std::string_view glb) {
  REEL_ASSIGN_OR_RETURN(const tinygltf::Model model, ParseGlb(glb));
  if (!model.extensionsRequired.empty()) {
    return InvalidArgument("it requires the extension {}", Quoted(model.extensionsRequired[0]));
  }
  return VisitTriangles(model, [](const Triangle& /*triangle*/) {});
}

}  // namespace reel
