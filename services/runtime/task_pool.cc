#include "services/runtime/task_pool.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"

namespace reel {
namespace {

constexpr size_t kMaxBlockedTasks = 64;

thread_local TaskPool* current_pool = nullptr;

}  // namespace

TaskPool::TaskPool() : max_running_(std::clamp(std::thread::hardware_concurrency(), 2U, 16U)) {
  const MutexLock lock(mutex_);
  while (threads_started_ < max_running_) AddThread();
}

TaskPool::~TaskPool() {
  MutexLock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
  // A task that blocks may add a thread while the others are being joined.
  while (!threads_.empty()) {
    std::vector<std::thread> joining = std::exchange(threads_, {});
    lock.unlock();
    for (std::thread& thread : joining) thread.join();
    lock.lock();
  }
}

void TaskPool::Post(std::function<void()> task) {
  const MutexLock lock(mutex_);
  tasks_.push_back(std::move(task));
  changed_.notify_one();
}

void TaskPool::AddThread() {
  ++threads_started_;
  threads_.emplace_back(&TaskPool::RunTasks, this);
}

void TaskPool::RunTasks() {
  current_pool = this;
  const auto can_run_or_stop = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return tasks_.empty() ? stopping_ : running_ < max_running_;
  };
  MutexLock lock(mutex_);
  while (true) {
    changed_.wait(lock, can_run_or_stop);
    if (tasks_.empty()) break;
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    ++running_;
    lock.unlock();
    task();
    task = nullptr;  // What it has captured must not be destroyed under the lock.
    lock.lock();
    --running_;
  }
  changed_.notify_all();
}

absl::StatusOr<std::shared_ptr<void>> TaskPool::BeginBlocking() {
  if (current_pool == nullptr) return nullptr;
  TaskPool& pool = *current_pool;
  const MutexLock lock(pool.mutex_);
  if (pool.blocked_ == kMaxBlockedTasks) {
    return Unavailable("{} reads are waiting for it", kMaxBlockedTasks);
  }
  --pool.running_;
  ++pool.blocked_;
  if (pool.threads_started_ < pool.max_running_ + pool.blocked_) pool.AddThread();
  pool.changed_.notify_one();
  return std::shared_ptr<void>(&pool, [](TaskPool* owner) { owner->EndBlocking(); });
}

void TaskPool::EndBlocking() {
  const MutexLock lock(mutex_);
  --blocked_;
  ++running_;
}

}  // namespace reel
