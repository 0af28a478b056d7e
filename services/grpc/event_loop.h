// One completion queue and its thread, on which all of a call's steps are taken. Queues cost about
// a third less for each message than gRPC's callback API does.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "grpcpp/alarm.h"
#include "grpcpp/completion_queue.h"

namespace reel {

class EventLoop {
 public:
  class Task {
   public:
    virtual ~Task() = default;
    virtual void Run() = 0;
  };

  // Every tag on the queue is one of these. The task lives for as long as it is pending, and runs
  // when it is not.
  class Operation {
   public:
    void* Begin(std::shared_ptr<Task> task) {
      task_ = std::move(task);
      return this;
    }
    bool pending() const { return task_ != nullptr; }
    bool failed() const { return failed_; }

   private:
    friend class EventLoop;
    std::shared_ptr<Task> task_;
    bool failed_ = false;
  };

  explicit EventLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue)
      : queue_(std::move(queue)) {}
  // No task may be left.
  ~EventLoop() {
    queue_->Shutdown();
    if (!thread_.joinable()) Drain();
  }

  void Start() {
    thread_ = std::jthread([this] { Drain(); });
  }

  grpc::ServerCompletionQueue* queue() const { return queue_.get(); }

  // From any thread. However many are posted at once, the loop is woken once.
  void Post(std::shared_ptr<Task> task) {
    const std::lock_guard lock(mutex_);
    posted_.push_back(std::move(task));
    if (posted_.size() == 1) alarm_.Set(queue_.get(), gpr_time_0(GPR_CLOCK_MONOTONIC), this);
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Being woken costs more than most events do. So while they come thick, the loop takes them a
  // millisecond's worth at a time, as a network card does.
  void Drain() {
    constexpr std::chrono::milliseconds kNap(1);
    constexpr int kWorthANap = 4;
    constexpr int kSample = 10 * kWorthANap;
    while (true) {
      const Clock::time_point start = Clock::now();
      for (int i = 0; i < kSample; ++i) {
        if (!Take(gpr_inf_future(GPR_CLOCK_MONOTONIC))) return;
      }
      if (Clock::now() - start > kSample / kWorthANap * kNap) continue;
      TakeAll();
      do {
        std::this_thread::sleep_for(kNap);
      } while (TakeAll() >= kWorthANap);
    }
  }

  // Gives how many there were. A look can miss, since gRPC may spend it on something of its own.
  int TakeAll() {
    constexpr int kLooks = 3;
    int taken = 0;
    for (int misses = 0; misses < kLooks;) {
      misses = Take(gpr_time_0(GPR_CLOCK_MONOTONIC)) ? 0 : misses + 1;
      taken += misses == 0 ? 1 : 0;
    }
    return taken;
  }

  // Gives false if there was no event by then, or there will be no more.
  bool Take(gpr_timespec deadline) {
    void* tag = nullptr;
    bool ok = false;
    if (queue_->AsyncNext(&tag, &ok, deadline) != grpc::CompletionQueue::GOT_EVENT) return false;
    if (tag == this) {
      const std::lock_guard lock(mutex_);
      running_.swap(posted_);
    } else {
      Operation& operation = *static_cast<Operation*>(tag);
      operation.failed_ = !ok;
      running_.push_back(std::move(operation.task_));
    }
    for (const std::shared_ptr<Task>& task : running_) task->Run();
    running_.clear();
    return true;
  }

  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::vector<std::shared_ptr<Task>> running_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Task>> posted_;
  grpc::Alarm alarm_;
  std::jthread thread_;
};

}  // namespace reel
