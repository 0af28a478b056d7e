#include "arena/view/window.h"

#include <string_view>
#include <thread>

#include "arena/view/gl.h"
#include "core/base/status.h"

namespace arena {
namespace {

using reel::engine::Now;

glm::ivec2 PixelsOf(SDL_Window* window) {
  glm::ivec2 size;
  SDL_GL_GetDrawableSize(window, &size.x, &size.y);
  return glm::max(size, 1);
}

bool DrawsInSoftware() {
  return std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER)))
      .starts_with("llvmpipe");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Window>> Window::Open(const std::string& title, int width,
                                                     int height) {
  const auto failure = [](std::string_view why) {
    return reel::Unavailable("cannot open a window: {}", why);
  };
  std::unique_ptr<Window> opened(new Window);
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return failure(SDL_GetError());
  // With no display SDL falls back on this driver, whose windows no one can see.
  if (SDL_GetCurrentVideoDriver() == std::string_view("offscreen")) {
    return failure("there is no display");
  }

  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
  // Multisample, unless that is not available or OpenGL is running in software.
  for (const int samples : {4, 0}) {
    opened->Close();
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
    opened->window_ = SDL_CreateWindow(
        title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    if (opened->window_ != nullptr) opened->context_ = SDL_GL_CreateContext(opened->window_);
    if (opened->context_ != nullptr && !DrawsInSoftware()) break;
  }
  if (opened->context_ == nullptr) return failure(SDL_GetError());
  SDL_GL_SetSwapInterval(1);
  REEL_ASSIGN_OR_RETURN(opened->renderer_, Renderer::Make());
  SDL_ShowWindow(opened->window_);
  return opened;
}

Window::~Window() {
  Close();
  SDL_Quit();
}

void Window::Close() {
  renderer_.reset();
  if (context_ != nullptr) SDL_GL_DeleteContext(context_);
  context_ = nullptr;
  if (window_ != nullptr) SDL_DestroyWindow(window_);
  window_ = nullptr;
}

bool Window::IsCloseRequest(const SDL_Event& event) {
  return event.type == SDL_QUIT ||
         (event.type == SDL_KEYDOWN && event.key.keysym.scancode == SDL_SCANCODE_ESCAPE);
}

void Window::Show(const Picture& picture) {
  constexpr Time kShortestFrame = std::chrono::milliseconds(4);
  constexpr std::chrono::duration<double> kCountingTime(0.5);
  const glm::ivec2 size = PixelsOf(window_);
  renderer_->Draw(picture, size.x, size.y);
  SDL_GL_SwapWindow(window_);
  std::this_thread::sleep_for(shown_ + kShortestFrame - Now());
  shown_ = Now();

  ++frames_;
  const std::chrono::duration<double> counted = shown_ - counting_since_;
  if (counted < kCountingTime) return;
  frames_per_second_ = frames_ / counted.count();
  frames_ = 0;
  counting_since_ = shown_;
}

glm::vec2 Window::size() const {
  glm::ivec2 size;
  SDL_GetWindowSize(window_, &size.x, &size.y);
  return glm::max(size, 1);
}

float Window::aspect() const {
  const glm::vec2 size = PixelsOf(window_);
  return size.x / size.y;
}

}  // namespace arena
