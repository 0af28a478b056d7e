#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace reel {

// Starts a thread that calls `step` and then sleeps for the time that it returns, over and over. A
// request to stop interrupts the sleep.
inline std::jthread Repeat(std::function<std::chrono::milliseconds()> step) {
  return std::jthread([step = std::move(step)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex);
    while (!stop.stop_requested()) {
      const std::chrono::milliseconds pause = step();
      stopped.wait_for(lock, stop, pause, [] { return false; });
    }
  });
}

}  // namespace reel
