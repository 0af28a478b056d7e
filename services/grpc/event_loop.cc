#include "services/grpc/event_loop.h"

#include <chrono>

namespace reel {

EventLoop::~EventLoop() {
  queue_->Shutdown();
  if (!thread_.joinable()) RunUntilShutdown();
}

void EventLoop::Start() {
  thread_ = std::jthread([this] { RunUntilShutdown(); });
}

void EventLoop::Post(std::shared_ptr<Task> task) {
  const MutexLock lock(mutex_);
  posted_.push_back(std::move(task));
  if (posted_.size() == 1) alarm_.Set(queue_.get(), gpr_time_0(GPR_CLOCK_MONOTONIC), this);
}

// Being woken costs more than most events do. So while events are frequent, the loop sleeps and
// handles them a millisecond's worth at a time, as a network card coalesces interrupts.
void EventLoop::RunUntilShutdown() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kBatchInterval(1);
  constexpr int kMinEventsPerBatch = 4;
  // The rate of events is measured over as many as would fill this many batches.
  constexpr int kSampleBatches = 10;
  while (true) {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < kSampleBatches * kMinEventsPerBatch; ++i) {
      if (!HandleEvent(gpr_inf_future(GPR_CLOCK_MONOTONIC))) return;
    }
    const bool is_busy = Clock::now() - start <= kSampleBatches * kBatchInterval;
    if (!is_busy) continue;

    HandleReadyEvents();
    do {
      std::this_thread::sleep_for(kBatchInterval);
    } while (HandleReadyEvents() >= kMinEventsPerBatch);
  }
}

int EventLoop::HandleReadyEvents() {
  // One poll can miss an event that is ready, since gRPC may spend it on work of its own.
  constexpr int kMaxMissesInARow = 3;
  int handled = 0;
  int misses = 0;
  while (misses < kMaxMissesInARow) {
    if (HandleEvent(gpr_time_0(GPR_CLOCK_MONOTONIC))) {
      ++handled;
      misses = 0;
    } else {
      ++misses;
    }
  }
  return handled;
}

bool EventLoop::HandleEvent(gpr_timespec deadline) {
  void* tag = nullptr;
  bool ok = false;
  if (queue_->AsyncNext(&tag, &ok, deadline) != grpc::CompletionQueue::GOT_EVENT) return false;
  if (tag == this) {  // It is the alarm that Post sets.
    const MutexLock lock(mutex_);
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

}  // namespace reel
