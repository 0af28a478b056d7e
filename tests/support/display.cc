#include "tests/support/display.h"

#include <csignal>
#include <stdexcept>

#include "core/base/little_endian.h"

namespace reel::test {

Display::Display()
    : server_({"/usr/bin/env", "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir",
               screen_ / "", "-screen", "0", std::string(kSize) + "x24"}),
      variable_("DISPLAY=:" + server_.FirstLine()) {
  if (!server_.running()) throw std::runtime_error("Xvfb did not start: " + server_.Wait().err);
}

// It takes its socket away only if it is asked to go.
Display::~Display() { server_.Signal(SIGTERM); }

std::vector<std::string> Display::Line(std::vector<std::string> arguments) const {
  arguments[0] = std::filesystem::path(REEL_BIN_DIR) / arguments[0];
  arguments.insert(arguments.begin(), {"/usr/bin/env", variable_, "SDL_VIDEODRIVER=x11"});
  return arguments;
}

void Display::Do(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"/usr/bin/env", variable_, "xdotool"});
  const Outcome outcome = Execute(std::move(arguments));
  if (outcome.code != 0) throw std::runtime_error("xdotool failed: " + outcome.err);
}

// The file is a header and then the screen, row by row.
uint32_t Display::Pixel(int x, int y) const {
  const std::string dump = ReadFile(screen_ / "Xvfb_screen0");
  const size_t from_end = sizeof(uint32_t) * ((kHeight - y) * kWidth - x);
  return ReadFixed<uint32_t>(&dump[dump.size() - from_end]) & 0xFFFFFF;
}

}  // namespace reel::test
