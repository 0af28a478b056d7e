// Draws pictures into memory, through EGL, with no display and no need of a graphics card.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"

#include "arena/view/renderer.h"

namespace arena {

class Offscreen {
 public:
  // It belongs to the thread that opened it.
  static absl::StatusOr<std::unique_ptr<Offscreen>> Open(int width, int height);
  ~Offscreen();

  // Returns the pixels row by row from the top, as 0xAARRGGBB. They last until the next call.
  std::span<const uint32_t> Draw(const Picture& picture);

 private:
  Offscreen(int width, int height)
      : width_(width), height_(height), pixels_(static_cast<size_t>(width) * height) {}

  absl::Status MakeFramebuffers();

  int width_;
  int height_;
  std::vector<uint32_t> pixels_;
  void* display_ = nullptr;
  uint32_t multisampled_ = 0;  // The framebuffer that is drawn into.
  uint32_t resolved_ = 0;      // The framebuffer that is read, with one sample to a pixel.
  std::unique_ptr<Renderer> renderer_;
};

}  // namespace arena
