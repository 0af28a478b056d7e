#pragma once

#include <chrono>
#include <cstdint>

namespace reel {

inline int64_t UnixMilliseconds() {
  return std::chrono::floor<std::chrono::milliseconds>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

}  // namespace reel
