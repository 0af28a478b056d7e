#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace reel {

// Says on standard error how far a long job has got. On a terminal it keeps one line up to date,
// and elsewhere it adds a line every few seconds. A job that is soon over says nothing.
class Progress {
 public:
  // `what` is as in "matches read".
  Progress(std::string what, size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void Advance();

 private:
  const std::string what_;
  const size_t total_;
  const bool on_terminal_;
  size_t done_ = 0;
  bool has_shown_ = false;
  std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
};

}  // namespace reel
