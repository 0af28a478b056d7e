#include "integrations/quake3/bsp/surfaces.h"

#include <iomanip>
#include <map>
#include <optional>
#include <span>
#include <sstream>
#include <string>

#include "glm/common.hpp"
#include "glm/geometric.hpp"

#include "integrations/quake3/bsp/lumps.h"

namespace reel::quake3 {
namespace {

struct Shader {
  enum Flag : uint32_t { kSky = 0x4, kNoDraw = 0x80 };
  enum Contents : uint32_t {
    kSolid = 0x1,
    kLava = 0x8,
    kSlime = 0x10,
    kWater = 0x20,
    kFog = 0x40,
    kTranslucent = 0x20000000
  };

  std::array<char, 64> name;
  uint32_t flags;
  uint32_t contents;
};

// The first is the world. Each of the others belongs to an entity.
struct Model {
  std::array<float, 6> bounds;
  uint32_t first_surface, surface_count;
  uint32_t first_brush, brush_count;
};

struct Vertex {
  glm::vec3 position;
  std::array<uint32_t, 8> unused;
};

struct Surface {
  enum Type : uint32_t { kPolygon = 1, kPatch, kMesh };

  uint32_t shader, fog, type;
  uint32_t first_vertex, vertex_count;
  uint32_t first_index, index_count;
  std::array<uint32_t, 17> unused;
  uint32_t patch_width, patch_height;
};

template <class T>
std::span<const T> Slice(const std::vector<T>& items, size_t first, size_t count) {
  RequireSoundMap(first + count <= items.size());
  return std::span(items).subspan(first, count);
}

// Textures are not in the map's file. So each has a pale tint, chosen by its name, and walls of
// different kinds can be told apart.
glm::vec4 TintOf(const Shader& shader) {
  constexpr std::array<glm::vec3, 6> kTints = {{{0.52F, 0.50F, 0.46F},
                                                {0.40F, 0.42F, 0.46F},
                                                {0.55F, 0.46F, 0.36F},
                                                {0.33F, 0.35F, 0.36F},
                                                {0.46F, 0.38F, 0.33F},
                                                {0.42F, 0.46F, 0.40F}}};
  size_t sum = 0;
  for (const char letter : shader.name) {
    if (letter == '\0') break;
    sum += static_cast<unsigned char>(letter);
  }
  return {kTints[sum % kTints.size()], 1};
}

// Gives nothing for a surface that is left out.
std::optional<glm::vec4> ColourOf(const Shader& shader) {
  const auto holds = [&](Shader::Contents contents) { return (shader.contents & contents) != 0; };
  if ((shader.flags & (Shader::kSky | Shader::kNoDraw)) != 0) return std::nullopt;
  if (holds(Shader::kLava)) return glm::vec4(1, 0.2F, 0.03F, 1);
  if (holds(Shader::kSlime)) return glm::vec4(0.15F, 0.5F, 0.05F, 0.5F);
  if (holds(Shader::kWater)) return glm::vec4(0.08F, 0.25F, 0.5F, 0.5F);
  if (holds(Shader::kFog)) return std::nullopt;
  if (!holds(Shader::kTranslucent)) return TintOf(shader);
  if (holds(Shader::kSolid)) return glm::vec4(0.5F, 0.6F, 0.65F, 0.5F);  // Glass, or a grate.
  return std::nullopt;
}

// Returns the models that never move, by index, each with its origin. The entities are text, as in
// { "classname" "func_static" "model" "*3" }.
std::map<size_t, glm::vec3> FindStillModels(std::string_view entities) {
  std::map<size_t, glm::vec3> origins = {{0, glm::vec3(0)}};
  std::istringstream text{std::string(entities)};
  for (std::string brace; text >> brace && brace == "{";) {
    std::map<std::string, std::string> entity;
    for (std::string key; text >> std::quoted(key, '"', '\0') && key != "}";) {
      text >> std::quoted(entity[key], '"', '\0');
    }
    if (entity["classname"] != "func_static" || !entity["model"].starts_with('*')) continue;
    size_t model = 0;
    glm::vec3 origin(0);
    std::istringstream(entity["model"].substr(1)) >> model;
    std::istringstream(entity["origin"]) >> origin.x >> origin.y >> origin.z;
    origins.emplace(model, origin);
  }
  return origins;
}

glm::vec3 Bezier(glm::vec3 from, glm::vec3 control, glm::vec3 to, float t) {
  return glm::mix(glm::mix(from, control, t), glm::mix(control, to, t), t);
}

class SurfaceReader {
 public:
  SurfaceReader(std::string_view bsp_file, const SurfaceVisitor& visit)
      : shaders_(ReadArray<Shader>(FindLump(bsp_file, Lump::kShaders))),
        vertices_(ReadArray<Vertex>(FindLump(bsp_file, Lump::kVertices))),
        indices_(ReadArray<uint32_t>(FindLump(bsp_file, Lump::kIndices))),
        surfaces_(ReadArray<Surface>(FindLump(bsp_file, Lump::kSurfaces))),
        visit_(visit) {}

  void VisitModel(const Model& model, glm::vec3 origin) {
    origin_ = origin;
    for (const Surface& surface : Slice(surfaces_, model.first_surface, model.surface_count)) {
      const std::optional<glm::vec4> colour = ColourOf(Slice(shaders_, surface.shader, 1).front());
      if (!colour) continue;
      colour_ = *colour;
      if (surface.type == Surface::kPatch) VisitPatch(surface);
      if (surface.type == Surface::kPolygon || surface.type == Surface::kMesh) VisitMesh(surface);
    }
  }

 private:
  void VisitMesh(const Surface& surface) {
    const auto vertices = Slice(vertices_, surface.first_vertex, surface.vertex_count);
    const auto indices = Slice(indices_, surface.first_index, surface.index_count);
    const auto corner = [&](size_t index) {
      RequireSoundMap(indices[index] < vertices.size());
      return vertices[indices[index]].position;
    };
    for (size_t first = 0; first + 3 <= indices.size(); first += 3) {
      VisitClockwise(corner(first), corner(first + 1), corner(first + 2));
    }
  }

  // A patch is a grid of control points. Each block of three by three is one curved piece.
  void VisitPatch(const Surface& surface) {
    const size_t width = surface.patch_width;
    RequireSoundMap(width * surface.patch_height == surface.vertex_count && width > 0);
    const auto controls = Slice(vertices_, surface.first_vertex, surface.vertex_count);
    for (size_t row = 0; row + 2 < surface.patch_height; row += 2) {
      for (size_t column = 0; column + 2 < width; column += 2) {
        VisitPiece(controls.subspan(row * width + column), width);
      }
    }
  }

  void VisitPiece(std::span<const Vertex> controls, size_t width) {
    constexpr int kSteps = 4;
    const auto point = [&](int across, int down) {
      const auto along_row = [&](size_t row) {
        const std::span<const Vertex> three = controls.subspan(row * width, 3);
        return Bezier(three[0].position, three[1].position, three[2].position,
                      static_cast<float>(across) / kSteps);
      };
      return Bezier(along_row(0), along_row(1), along_row(2), static_cast<float>(down) / kSteps);
    };
    for (int y = 0; y < kSteps; ++y) {
      for (int x = 0; x < kSteps; ++x) {
        VisitClockwise(point(x, y), point(x, y + 1), point(x + 1, y));
        VisitClockwise(point(x + 1, y), point(x, y + 1), point(x + 1, y + 1));
      }
    }
  }

  // The game's triangles go clockwise when seen from the front.
  void VisitClockwise(glm::vec3 a, glm::vec3 b, glm::vec3 c) const {
    const auto metres = [&](glm::vec3 units) {
      const glm::vec3 point = (units + origin_) * static_cast<float>(kMetresPerUnit);
      RequireSoundMap(std::isfinite(glm::length(point)));
      return point;
    };
    visit_({metres(a), metres(c), metres(b)}, colour_);
  }

  const std::vector<Shader> shaders_;
  const std::vector<Vertex> vertices_;
  const std::vector<uint32_t> indices_;
  const std::vector<Surface> surfaces_;
  const SurfaceVisitor& visit_;
  glm::vec3 origin_{};  // Of the model that is being visited.
  glm::vec4 colour_{};  // Of the surface that is being visited.
};

}  // namespace

void VisitSurfaces(std::string_view bsp_file, const SurfaceVisitor& visit) {
  SurfaceReader reader(bsp_file, visit);
  const std::vector<Model> models = ReadArray<Model>(FindLump(bsp_file, Lump::kModels));
  for (const auto& [index, origin] : FindStillModels(FindLump(bsp_file, Lump::kEntities))) {
    RequireSoundMap(index < models.size());
    reader.VisitModel(models[index], origin);
  }
}

}  // namespace reel::quake3
