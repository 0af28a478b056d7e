// std::mutex, in a form whose use clang can check. Mark what a mutex guards with ABSL_GUARDED_BY,
// and a method that needs it held with ABSL_EXCLUSIVE_LOCKS_REQUIRED; tools/lint.sh checks both.
//
// Abseil's own mutex would do, but ThreadSanitizer cannot see into the system's build of it.
#pragma once

#include <mutex>

#include "absl/base/thread_annotations.h"

namespace reel {

class ABSL_LOCKABLE Mutex {
 private:
  friend class MutexLock;

  std::mutex mutex_;
};

// Holds a mutex until it is destroyed. A std::condition_variable can wait on it.
class ABSL_SCOPED_LOCKABLE MutexLock : public std::unique_lock<std::mutex> {
 public:
  explicit MutexLock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex)
      : unique_lock(mutex.mutex_) {}
  MutexLock(const MutexLock&) = delete;
  MutexLock& operator=(const MutexLock&) = delete;
  ~MutexLock() ABSL_UNLOCK_FUNCTION() {}

  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { unique_lock::lock(); }
  void unlock() ABSL_UNLOCK_FUNCTION() { unique_lock::unlock(); }
};

}  // namespace reel
