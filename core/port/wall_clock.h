#pragma once

#include <chrono>
#include <cstdint>

namespace reel {

inline int64_t UnixMilliseconds() {
  return std::chrono::floor<std::chrono::milliseconds>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

// The same, as it would be if the wall clock had not been set since this was first called.
inline int64_t SteadyUnixMilliseconds() {
  using Steady = std::chrono::steady_clock;
  static const Steady::time_point epoch =
      Steady::now() - std::chrono::milliseconds(UnixMilliseconds());
  return std::chrono::floor<std::chrono::milliseconds>(Steady::now() - epoch).count();
}

}  // namespace reel
