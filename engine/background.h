// A value that is made on another thread, and taken up on a tick that is chosen in advance. So a
// run does not depend on how long the making took.
//
//   if (changed && !grid.busy()) grid.Start(now + 8, [level] { return NavGrid(level); });
//   if (const NavGrid* current = grid.At(now)) Steer(*current);
//
// It belongs to one thread at a time. The job must hold copies of all that it reads.
#pragma once

#include <future>
#include <optional>
#include <utility>

#include "reel/match.h"

namespace reel::engine {

template <class T>
class Background {
 public:
  bool busy() const { return making_.valid(); }

  template <class Job>
  void Start(Tick due, Job job) {
    due_ = due;
    making_ = std::async(std::launch::async, std::move(job));
  }

  // The latest that is due, or null before the first. It waits only for a job that has overrun.
  const T* At(Tick now) {
    if (busy() && now >= due_) value_.emplace(making_.get());
    return value_ ? &*value_ : nullptr;
  }

 private:
  std::optional<T> value_;
  std::future<T> making_;
  Tick due_ = 0;
};

}  // namespace reel::engine
