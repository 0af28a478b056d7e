#include "arena/view/offscreen.h"

#include <algorithm>
#include <array>

#define EGL_NO_X11
#include "EGL/egl.h"
#include "EGL/eglext.h"
#include "arena/view/gl.h"
#include "core/base/status.h"

namespace arena {

absl::StatusOr<std::unique_ptr<Offscreen>> Offscreen::Open(int width, int height) {
  constexpr std::array<EGLint, 7> kVersion = {EGL_CONTEXT_MAJOR_VERSION,
                                              3,
                                              EGL_CONTEXT_MINOR_VERSION,
                                              3,
                                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                              EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                              EGL_NONE};
  std::unique_ptr<Offscreen> opened(new Offscreen(width, height));
  EGLDisplay display =
      eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  opened->display_ = display;
  EGLContext context = EGL_NO_CONTEXT;
  if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE &&
      eglBindAPI(EGL_OPENGL_API) == EGL_TRUE) {
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kVersion.data());
  }
  if (context == EGL_NO_CONTEXT ||
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) != EGL_TRUE) {
    return reel::Unavailable(
        "cannot draw without a display (EGL error {:#x}); on Debian or Ubuntu, run \"sudo apt-get "
        "install libegl-mesa0 libgl1-mesa-dri\"",
        eglGetError());
  }
  REEL_RETURN_IF_ERROR(opened->MakeFramebuffers());
  REEL_ASSIGN_OR_RETURN(opened->renderer_, Renderer::Make());
  return opened;
}

absl::Status Offscreen::MakeFramebuffers() {
  constexpr GLsizei kSamples = 4;
  const auto attach = [&](GLuint framebuffer, GLenum attachment, GLenum format, GLsizei samples) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width_, height_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
  };
  glGenFramebuffers(1, &multisampled_);
  glGenFramebuffers(1, &resolved_);
  const bool made = attach(multisampled_, GL_COLOR_ATTACHMENT0, GL_RGBA8, kSamples) &&
                    attach(multisampled_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, kSamples) &&
                    attach(resolved_, GL_COLOR_ATTACHMENT0, GL_RGBA8, /*samples=*/0);
  if (!made) return reel::ResourceExhausted("OpenGL cannot draw at {}x{}", width_, height_);
  return absl::OkStatus();
}

// Ending the display ends the context, and all that it holds.
Offscreen::~Offscreen() {
  renderer_.reset();
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display_);
}

std::span<const uint32_t> Offscreen::Draw(const Picture& picture) {
  glBindFramebuffer(GL_FRAMEBUFFER, multisampled_);
  renderer_->Draw(picture, width_, height_);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_);
  glBlitFramebuffer(0, 0, width_, height_, 0, 0, width_, height_, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_);
  glReadPixels(0, 0, width_, height_, GL_BGRA, GL_UNSIGNED_BYTE, pixels_.data());
  // OpenGL's rows run from the bottom.
  const auto row = [&](int number) {
    return pixels_.begin() + static_cast<ptrdiff_t>(number) * width_;
  };
  for (int top = 0; top < height_ / 2; ++top) {
    std::swap_ranges(row(top), row(top + 1), row(height_ - 1 - top));
  }
  return pixels_;
}

}  // namespace arena
