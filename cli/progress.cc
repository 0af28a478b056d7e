#include "cli/progress.h"

#include <unistd.h>

#include <utility>

#include "fmt/core.h"

#include "cli/command_line.h"

namespace reel {

Progress::Progress(std::string what, size_t total)
    : what_(std::move(what)), total_(total), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_ && has_shown_) fmt::print(stderr, "\r\x1b[K");
}

void Progress::Advance() {
  ++done_;
  const std::chrono::milliseconds interval(on_terminal_ ? 200 : 5000);
  const auto now = std::chrono::steady_clock::now();
  if (now < shown_at_ + interval) return;
  shown_at_ = now;
  has_shown_ = true;
  const std::string line = fmt::format("{} of {} {}", done_, total_, what_);
  if (on_terminal_) {
    fmt::print(stderr, "\r{}", line);
  } else {
    Warn(line);
  }
}

}  // namespace reel
