// Runs a tick's systems in parallel. Two conflict if either writes what the other touches, and
// those keep the order of the list, so the result is that of running them all in order.
//
//   reel::engine::Workers workers(4);
//   workers.RunTick(systems, world);
//
// It runs one tick at a time, for the thread that owns the world, and that thread takes a share.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <span>
#include <thread>
#include <vector>

#include "core/port/mutex.h"
#include "engine/system.h"

namespace reel::engine {

bool Conflict(const System& a, const System& b);

class Workers {
 public:
  explicit Workers(int threads);  // The count includes the caller's thread.

  void RunTick(std::span<const System> systems, World& world);

 private:
  struct Task {
    const System* system;
    size_t unfinished_dependencies =
        0;  // Earlier tasks that conflict with it, and have yet to finish.
    std::vector<Task*> dependents;
  };

  void WorkerLoop(const std::stop_token& stop);
  // Runs the first ready task, with the lock released meanwhile. Requires: there is one.
  void RunOne(std::unique_lock<std::mutex>& lock) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Mutex mutex_;
  std::condition_variable_any changed_;
  World* world_ ABSL_GUARDED_BY(mutex_) = nullptr;
  std::vector<Task*> ready_ ABSL_GUARDED_BY(mutex_);
  size_t unfinished_ ABSL_GUARDED_BY(mutex_) = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace reel::engine
