#include "services/runtime/task_pool.h"

#include <algorithm>

#include "core/base/status.h"

namespace reel {
namespace {

constexpr size_t kMostAside = 64;

thread_local TaskPool* own_pool = nullptr;

}  // namespace

TaskPool::TaskPool() : places_(std::clamp(std::thread::hardware_concurrency(), 2U, 16U)) {
  for (; started_ < places_; ++started_) threads_.emplace_back(&TaskPool::Work, this);
}

TaskPool::~TaskPool() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
  while (!threads_.empty()) {
    std::vector<std::thread> some = std::exchange(threads_, {});
    lock.unlock();
    for (std::thread& thread : some) thread.join();
    lock.lock();
  }
}

void TaskPool::Post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back(std::move(task));
  changed_.notify_one();
}

void TaskPool::Work() {
  own_pool = this;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return tasks_.empty() ? stopping_ : running_ < places_; });
    if (tasks_.empty()) return changed_.notify_all();
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    ++running_;
    lock.unlock();
    std::exchange(task, nullptr)();
    lock.lock();
    --running_;
  }
}

absl::StatusOr<std::shared_ptr<void>> TaskPool::StepAside() {
  if (own_pool == nullptr) return nullptr;
  TaskPool& pool = *own_pool;
  const std::lock_guard lock(pool.mutex_);
  if (pool.aside_ == kMostAside) return Unavailable("{} reads are waiting for it", kMostAside);
  --pool.running_;
  if (pool.started_ < pool.places_ + ++pool.aside_) {
    ++pool.started_;
    pool.threads_.emplace_back(&TaskPool::Work, &pool);
  }
  pool.changed_.notify_one();
  return std::shared_ptr<void>(&pool, [](TaskPool* back) {
    const std::lock_guard returning(back->mutex_);
    --back->aside_;
    ++back->running_;
  });
}

}  // namespace reel
