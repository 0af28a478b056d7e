// Draws pictures with OpenGL 3.3, into whatever framebuffer is bound: a window's, or one with no
// display. It must be made, used and destroyed while one context is current.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "arena/view/picture.h"

namespace arena {

class Renderer {
 public:
  static absl::StatusOr<std::unique_ptr<Renderer>> Make();
  ~Renderer();

  void Draw(const Picture& picture, int width, int height);

 private:
  // A label as it was last drawn, kept for as long as each picture has it.
  struct Texture {
    uint32_t id = 0;
    glm::vec2 size{};
    bool used = false;
  };

  Renderer() = default;

  void DrawMesh(const Mesh& mesh, uint32_t program, const glm::mat4& transform) const;
  void DrawLabel(const Label& label, float scale, const glm::mat4& pixels);
  // Deletes the textures of labels that have not been drawn since the last call.
  void EvictUnusedTextures();

  uint32_t plain_program_ = 0;  // This and the next two are shader programs.
  uint32_t tiled_program_ = 0;
  uint32_t label_program_ = 0;
  uint32_t array_ = 0;
  uint32_t buffer_ = 0;
  std::map<std::string, Texture> textures_;
};

}  // namespace arena
