// One completion queue and its thread, on which all of a call's steps are taken. Queues cost about
// a third less for each message than gRPC's callback API does.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "grpcpp/alarm.h"
#include "grpcpp/completion_queue.h"

namespace reel {

class Loop {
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
    friend class Loop;
    std::shared_ptr<Task> task_;
    bool failed_ = false;
  };

  explicit Loop(std::unique_ptr<grpc::ServerCompletionQueue> queue) : queue_(std::move(queue)) {}
  // No task may be left.
  ~Loop() {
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
  void Drain() {
    std::vector<std::shared_ptr<Task>> tasks;
    void* tag = nullptr;
    for (bool ok = false; queue_->Next(&tag, &ok); tasks.clear()) {
      if (tag == this) {
        const std::lock_guard lock(mutex_);
        tasks.swap(posted_);
      } else {
        Operation& operation = *static_cast<Operation*>(tag);
        operation.failed_ = !ok;
        tasks.push_back(std::move(operation.task_));
      }
      for (const std::shared_ptr<Task>& task : tasks) task->Run();
    }
  }

  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Task>> posted_;
  grpc::Alarm alarm_;
  std::jthread thread_;
};

}  // namespace reel
