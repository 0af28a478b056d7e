// Draws pictures into memory, through EGL, with no display and no need of a graphics card.
#pragma once

#include <array>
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

  // Row by row from the top, as 0xAARRGGBB. They last until the next call.
  std::span<const uint32_t> Draw(const Picture& picture);

 private:
  Offscreen(int width, int height)
      : width_(width), height_(height), pixels_(static_cast<size_t>(width) * height) {}

  absl::Status MakeFramebuffers();

  int width_;
  int height_;
  std::vector<uint32_t> pixels_;
  void* display_ = nullptr;
  std::array<uint32_t, 2> framebuffers_{};  // With several samples to a pixel, and with one.
  std::unique_ptr<Renderer> renderer_;
};

}  // namespace arena
