#include "integrations/quake3/module/writer_thread.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include "integrations/quake3/module/threads.h"

namespace reel::quake3 {

std::optional<std::string> WriterThread::Submit(Capture& capture) {
  const std::lock_guard lock(queue_mutex_);
  waiting_.push_back(std::exchange(capture, {}));
  if (!used_.empty()) {
    capture = std::move(used_.back());
    used_.pop_back();
  }
  return std::exchange(problem_, std::nullopt);
}

void WriterThread::Finish() {
  thread_ = {};
  WriteWaitingFrames();
}

void WriterThread::Run(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kPeriod(50);
  MakeThisThreadWaitItsTurn();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any timer;
  while (!timer.wait_for(lock, stop, kPeriod, [&] { return stop.stop_requested(); })) {
    WriteWaitingFrames();
  }
}

void WriterThread::WriteWaitingFrames() {
  std::vector<Capture> frames;
  {
    const std::lock_guard lock(queue_mutex_);
    std::ranges::move(waiting_, std::back_inserter(frames));
    waiting_.clear();
  }
  std::optional<std::string> problem;
  for (const Capture& frame : frames) {
    const std::lock_guard lock(recorder_mutex_);
    if (writer_.Commit(frame) != REEL_OK) problem = reel_last_error();
  }
  const std::lock_guard lock(queue_mutex_);
  std::ranges::move(frames, std::back_inserter(used_));
  if (problem) problem_ = std::move(problem);
}

}  // namespace reel::quake3
