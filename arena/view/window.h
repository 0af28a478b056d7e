// A window to draw in, through SDL. There is one at a time, on the main thread, and its events come
// from SDL_PollEvent.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "SDL.h"
#include "arena/view/renderer.h"

namespace arena {

class Window {
 public:
  static absl::StatusOr<std::unique_ptr<Window>> Open(const std::string& title, int width,
                                                      int height);
  ~Window();

  // Whether the event asks for the window to be closed.
  static bool IsCloseRequest(const SDL_Event& event);

  // Waits for the display, or for as long as a very fast one would take.
  void Show(const Picture& picture);
  float aspect() const;
  glm::vec2 size() const;  // In the units of the mouse's events.
  double frames_per_second() const { return frames_per_second_; }

 private:
  Window() = default;

  void Close();

  SDL_Window* window_ = nullptr;
  SDL_GLContext context_ = nullptr;
  std::unique_ptr<Renderer> renderer_;
  Time shown_ = reel::engine::Now();
  Time counting_since_ = shown_;
  int frames_ = 0;
  double frames_per_second_ = 0;
};

}  // namespace arena
