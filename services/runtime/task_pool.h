// A few threads for reads that may touch the disk, so that no event loop or committer waits for it.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"

#include "core/port/mutex.h"

namespace reel {

// Safe to use from any thread.
class TaskPool {
 public:
  TaskPool();
  ~TaskPool();  // Runs the tasks that are still queued.

  void Post(std::function<void()> task);

  // A task calls this before it waits on the network. For as long as the result is kept, another
  // task may run in its place, so that a slow bucket holds up no live match. It fails if too many
  // tasks are waiting already, and does nothing on a thread that is not a pool's.
  static absl::StatusOr<std::shared_ptr<void>> BeginBlocking();

 private:
  void AddThread() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void RunTasks();
  void EndBlocking();

  const size_t max_running_;
  Mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_ ABSL_GUARDED_BY(mutex_);
  size_t running_ ABSL_GUARDED_BY(mutex_) = 0;  // It does not count the tasks that are blocked.
  size_t blocked_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t threads_started_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::thread> threads_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace reel
