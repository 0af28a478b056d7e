// A few threads on which reads touch the disk, so that neither a front's nor the committer's has
// to.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"

namespace reel {

class TaskPool {
 public:
  TaskPool();
  ~TaskPool();  // Runs what is waiting.

  void Post(std::function<void()> task);

  // For a task that is about to wait on the network: another may run in its place for as long as
  // the result is kept, so that a slow bucket holds up no live match. It fails if too many are
  // waiting already, and does nothing on a thread that is no pool's.
  static absl::StatusOr<std::shared_ptr<void>> StepAside();

 private:
  void Work();

  const size_t places_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  size_t running_ = 0;
  size_t aside_ = 0;
  size_t started_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace reel
