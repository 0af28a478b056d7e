// A few threads on which reads touch the disk, so that neither gRPC's nor the committer's has to.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace reel {

class TaskPool {
 public:
  explicit TaskPool(unsigned threads) {
    for (unsigned i = 0; i < threads; ++i) {
      threads_.emplace_back([this](const std::stop_token& stop) {
        while (const std::function<void()> task = Take(stop)) task();
      });
    }
  }

  void Post(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    posted_.notify_one();
  }

 private:
  // Gives nothing once the pool is stopping and every task has been taken.
  std::function<void()> Take(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!posted_.wait(lock, stop, [&] { return !tasks_.empty(); })) return nullptr;
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

}  // namespace reel
