// Runs a tick's systems side by side. Two conflict if either writes what the other touches, and
// those keep the order of the list, so the result is that of running them all in order.
//
//   reel::engine::Workers workers(4);
//   workers.RunTick(systems, world);
//
// It runs one tick at a time, for the thread that owns the world, and that thread takes a share.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "engine/system.h"

namespace reel::engine {

bool Conflict(const System& a, const System& b);

class Workers {
 public:
  explicit Workers(int threads);  // The caller's among them.

  void RunTick(std::span<const System> systems, World& world);

 private:
  struct Task {
    const System* system;
    size_t awaited = 0;  // Earlier tasks that conflict with it, and have yet to finish.
    std::vector<Task*> followers;
  };

  void RunOne(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  World* world_ = nullptr;
  std::vector<Task*> ready_;
  size_t unfinished_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace reel::engine
