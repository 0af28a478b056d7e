#include "arena/view/renderer.h"

#include <array>
#include <cstddef>

#include "glm/ext/matrix_clip_space.hpp"
#include "glm/gtc/type_ptr.hpp"

#include "arena/view/gl.h"
#include "arena/view/label_rasteriser.h"
#include "core/base/status.h"

namespace arena {
namespace {

constexpr const char* kVertexShader = R"(#version 330 core
uniform mat4 transform;
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
out vec3 place;
out vec4 tint;
void main() {
  gl_Position = transform * vec4(position, 1);
  place = position;
  tint = colour;
})";

// Each gives a premultiplied colour.
constexpr const char* kPlainShader = R"(#version 330 core
in vec4 tint;
out vec4 pixel;
void main() { pixel = vec4(tint.rgb * tint.a, tint.a); })";

// Seams every two metres, shade where walls meet the floor, and haze with distance.
constexpr const char* kTiledShader = R"(#version 330 core
uniform vec3 haze;
in vec3 place;
in vec4 tint;
out vec4 pixel;
void main() {
  vec3 blur = fwidth(place) + 1e-6;
  vec3 seam = clamp((0.015 - abs(mod(place + 0.25, 2.0) - 1.0)) / blur + 0.5, 0.0, 1.0) * min(0.03 / blur, 1.0);
  float upright = step(1e-4, blur.z);
  float shade = 1.0 - 0.2 * max(seam.x, max(seam.y, seam.z)) - 0.16 * upright * clamp(1.0 - place.z, 0.0, 2.0);
  pixel = vec4(mix(tint.rgb * shade, haze, min(0.006 / gl_FragCoord.w, 0.5)), 1);
})";

// A vertex's colour holds its place in the texture.
constexpr const char* kLabelShader = R"(#version 330 core
uniform sampler2D lettering;
in vec4 tint;
out vec4 pixel;
void main() { pixel = texture(lettering, tint.xy); })";

absl::StatusOr<GLuint> Compile(const char* fragment_shader) {
  const GLuint program = glCreateProgram();
  for (const auto& [kind, source] :
       {std::pair<GLenum, const char*>(GL_VERTEX_SHADER, kVertexShader),
        {GL_FRAGMENT_SHADER, fragment_shader}}) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::array<char, 512> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  return reel::FailedPrecondition("OpenGL refused a shader: {}", log.data());
}

std::string KeyOf(const Label& label, float scale) {
  std::string key = fmt::format("{} {}", label.size * scale, label.plate);
  for (const auto& [text, colour] : label.spans) {
    key += fmt::format(" {} {} {} {} {}:{}", colour.r, colour.g, colour.b, colour.a, text.size(),
                       text);
  }
  return key;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Renderer>> Renderer::Make() {
  std::unique_ptr<Renderer> renderer(new Renderer);
  REEL_ASSIGN_OR_RETURN(renderer->plain_program_, Compile(kPlainShader));
  REEL_ASSIGN_OR_RETURN(renderer->label_program_, Compile(kLabelShader));
  REEL_ASSIGN_OR_RETURN(renderer->tiled_program_, Compile(kTiledShader));
  glUseProgram(renderer->tiled_program_);
  glUniform3fv(glGetUniformLocation(renderer->tiled_program_, "haze"), 1, glm::value_ptr(kHaze));

  glGenVertexArrays(1, &renderer->array_);
  glBindVertexArray(renderer->array_);
  glGenBuffers(1, &renderer->buffer_);
  glBindBuffer(GL_ARRAY_BUFFER, renderer->buffer_);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Mesh::Vertex), nullptr);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
  const auto* colour = reinterpret_cast<const void*>(offsetof(Mesh::Vertex, colour));
  glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(Mesh::Vertex), colour);
  glEnableVertexAttribArray(0);
  glEnableVertexAttribArray(1);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  return renderer;
}

Renderer::~Renderer() {
  for (const auto& [key, texture] : textures_) glDeleteTextures(1, &texture.id);
  for (const GLuint program : {plain_program_, tiled_program_, label_program_}) {
    glDeleteProgram(program);
  }
  glDeleteBuffers(1, &buffer_);
  glDeleteVertexArrays(1, &array_);
}

void Renderer::Draw(const Picture& picture, int width, int height) {
  const glm::mat4 world = picture.ViewProjection();
  glViewport(0, 0, width, height);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);
  glDisable(GL_BLEND);
  DrawMesh(picture.level, tiled_program_, world);
  DrawMesh(picture.solids, plain_program_, world);
  DrawMesh(picture.sky, plain_program_, world);

  glEnable(GL_BLEND);
  glDepthMask(GL_FALSE);
  DrawMesh(picture.glows, plain_program_, world);
  glDepthMask(GL_TRUE);
  // Squeezed to the near end of the depth buffer, so that they never go into a wall.
  glDepthRange(0, 0.01);
  DrawMesh(picture.hands, plain_program_, world);
  glDepthRange(0, 1);

  glDisable(GL_DEPTH_TEST);
  glDisable(GL_CULL_FACE);
  DrawMesh(picture.panels, plain_program_, glm::ortho(0.0F, picture.width, Picture::kHeight, 0.0F));
  const glm::vec2 screen(width, height);
  for (const Label& label : picture.labels) {
    DrawLabel(label, screen.y / Picture::kHeight, glm::ortho(0.0F, screen.x, screen.y, 0.0F));
  }
  EvictUnusedTextures();
}

void Renderer::EvictUnusedTextures() {
  for (auto entry = textures_.begin(); entry != textures_.end();) {
    Texture& texture = entry->second;
    if (texture.used) {
      texture.used = false;
      ++entry;
    } else {
      glDeleteTextures(1, &texture.id);
      entry = textures_.erase(entry);
    }
  }
}

void Renderer::DrawMesh(const Mesh& mesh, GLuint program, const glm::mat4& transform) const {
  glUseProgram(program);
  glUniformMatrix4fv(glGetUniformLocation(program, "transform"), 1, GL_FALSE,
                     glm::value_ptr(transform));
  glBindBuffer(GL_ARRAY_BUFFER, buffer_);
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(mesh.vertices).size_bytes()),
               mesh.vertices.data(), GL_STREAM_DRAW);
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(mesh.vertices.size()));
}

void Renderer::DrawLabel(const Label& label, float scale, const glm::mat4& pixels) {
  Texture& texture = textures_[KeyOf(label, scale)];
  texture.used = true;
  const bool fresh = texture.id == 0;
  if (fresh) glGenTextures(1, &texture.id);
  glBindTexture(GL_TEXTURE_2D, texture.id);
  if (fresh) {
    const reel::Canvas canvas = RasteriseLabel(label, scale);
    texture.size = {canvas.width(), canvas.height()};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, canvas.width(), canvas.height(), 0, GL_BGRA,
                 GL_UNSIGNED_BYTE, canvas.pixels().data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  }
  // On whole pixels, so that it stays sharp.
  const glm::vec2 corner =
      glm::round(label.position * scale -
                 texture.size * glm::vec2(static_cast<float>(label.anchor) / 2, 0.5F));
  Mesh quad;
  quad.Rectangle(corner, texture.size, {});
  for (Mesh::Vertex& vertex : quad.vertices) {
    vertex.colour = {(glm::vec2(vertex.position) - corner) / texture.size, 0, 0};
  }
  DrawMesh(quad, label_program_, pixels);
}

}  // namespace arena
