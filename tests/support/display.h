// An X server of a test's own, with a keyboard to press and a screen to read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/system.h"

namespace reel::test {

class Display {
 public:
  static constexpr int kWidth = 640;
  static constexpr int kHeight = 360;
  static constexpr const char* kSize = "640x360";

  Display();
  ~Display();

  // A command line that runs one of this build's programs on the display.
  std::vector<std::string> Line(std::vector<std::string> arguments) const;
  // Runs xdotool, as in {"key", "space"}.
  void Do(std::vector<std::string> arguments) const;
  uint32_t Pixel(int x, int y) const;  // As 0xRRGGBB.

 private:
  TempDir screen_;
  Process server_;
  std::string variable_;
};

}  // namespace reel::test
