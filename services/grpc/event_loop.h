// One completion queue and its thread, on which all of a call's steps are taken. Queues cost about
// a third less for each message than gRPC's callback API does.
#pragma once

#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "grpcpp/alarm.h"
#include "grpcpp/completion_queue.h"

#include "core/port/mutex.h"

namespace reel {

class EventLoop {
 public:
  class Task {
   public:
    virtual ~Task() = default;
    virtual void Run() = 0;
  };

  // The tag of an asynchronous gRPC operation. It keeps its task alive while it is pending, and the
  // task runs when it completes.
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
  // Requires: no task is left.
  ~EventLoop();

  void Start();

  grpc::ServerCompletionQueue* queue() const { return queue_.get(); }

  // Any thread may call it. However many tasks are posted at once, the loop is woken once.
  void Post(std::shared_ptr<Task> task);

 private:
  void RunUntilShutdown();
  // Handles events until none is ready. Gives how many there were.
  int HandleReadyEvents();
  // Gives false if there was no event by the deadline, or there will be no more.
  bool HandleEvent(gpr_timespec deadline);

  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::vector<std::shared_ptr<Task>> running_;
  Mutex mutex_;
  std::vector<std::shared_ptr<Task>> posted_ ABSL_GUARDED_BY(mutex_);
  grpc::Alarm alarm_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace reel
