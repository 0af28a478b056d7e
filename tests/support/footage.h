// A video file's pictures, as ffmpeg decodes them.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

#include "tests/support/system.h"

namespace reel::test {

class Footage {
 public:
  Footage(const std::string& path, int width, int height) : width_(width), height_(height) {
    Outcome outcome = Execute({"/usr/bin/env", "ffmpeg", "-v", "error", "-i", "file:" + path, "-f",
                               "rawvideo", "-pix_fmt", "rgb24", "-"});
    if (outcome.code != 0 || outcome.out.size() % (3 * width * height) != 0) {
      throw std::runtime_error(path + " is no video of that size: " + outcome.err);
    }
    bytes_ = std::move(outcome.out);
  }

  int frames() const { return static_cast<int>(bytes_.size()) / (3 * width_ * height_); }

  // `channel` is 0 for red, 1 for green and 2 for blue.
  int At(int frame, int x, int y, int channel) const {
    const size_t pixel = (static_cast<size_t>(frame) * height_ + y) * width_ + x;
    return static_cast<uint8_t>(bytes_.at(3 * pixel + channel));
  }

  // Whether a pixel is about this colour, as 0xRRGGBB.
  bool Is(int frame, int x, int y, uint32_t colour) const {
    const auto near = [&](int channel) {
      return std::abs(At(frame, x, y, channel) -
                      static_cast<int>(colour >> (16 - 8 * channel) & 0xFF)) < 24;
    };
    return near(0) && near(1) && near(2);
  }

  // The middle of the pixels of this colour, in the middle half of the picture's height.
  std::optional<std::pair<int, int>> Find(int frame, uint32_t colour) const {
    int count = 0;
    std::pair<int, int> sum;
    for (int y = height_ / 4; y < 3 * height_ / 4; ++y) {
      for (int x = 0; x < width_; ++x) {
        if (!Is(frame, x, y, colour)) continue;
        ++count;
        sum = {sum.first + x, sum.second + y};
      }
    }
    return count < 4 ? std::nullopt
                     : std::optional(std::pair(sum.first / count, sum.second / count));
  }

 private:
  int width_;
  int height_;
  std::string bytes_;
};

}  // namespace reel::test
