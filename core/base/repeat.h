#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace reel {

// A thread that takes a step, and then the pause that the step asked for, until it is stopped.
inline std::jthread Repeat(std::function<std::chrono::milliseconds()> step) {
  return std::jthread([step = std::move(step)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex);
    while (!stop.stop_requested()) stopped.wait_for(lock, stop, step(), [] { return false; });
  });
}

}  // namespace reel
