// A value that is computed on another thread, and first used on a tick that is chosen in advance.
// A simulation's result therefore does not depend on how long the job took.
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
  bool busy() const { return job_.valid(); }

  template <class Job>
  void Start(Tick due, Job job) {
    due_ = due;
    job_ = std::async(std::launch::async, std::move(job));
  }

  // Returns the latest value that is due, or null before the first. It blocks only if a job is due
  // and has not finished.
  const T* At(Tick now) {
    if (busy() && now >= due_) value_.emplace(job_.get());
    return value_ ? &*value_ : nullptr;
  }

 private:
  std::optional<T> value_;
  std::future<T> job_;
  Tick due_ = 0;
};

}  // namespace reel::engine
