// Counts the bytes that a channel has been given and has not settled.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <stop_token>

#include "core/base/status.h"
#include "core/remote/record_sink.h"

namespace reel {

// Safe to use from any thread.
class InFlight {
 public:
  void Add(size_t bytes) {
    const std::lock_guard lock(mutex_);
    sent_ += bytes;
  }

  void Settle(size_t bytes) {
    const std::lock_guard lock(mutex_);
    settled_ += bytes;
    changed_.notify_all();
  }

  size_t bytes() const {
    const std::lock_guard lock(mutex_);
    return sent_ - settled_;
  }

  // Blocks until at most `bytes` are left. It gives up once nothing has been settled for as long as
  // `patience`, and at once if the channel has trouble that will not pass by itself.
  absl::Status Await(size_t bytes, Duration patience, const RecordChannel& channel,
                     const std::stop_token& stop = {}) {
    constexpr Duration kBetweenLooks(50);
    patience = std::min<Duration>(patience, std::chrono::years(100));  // More would overflow.
    auto give_up = std::chrono::steady_clock::now() + patience;
    std::unique_lock lock(mutex_);
    while (sent_ - settled_ > bytes) {
      if (stop.stop_requested()) return absl::CancelledError("it was stopped");
      const auto progressed = [&, before = settled_] { return settled_ != before; };
      if (changed_.wait_for(lock, std::min(patience, kBetweenLooks), progressed)) {
        give_up = std::chrono::steady_clock::now() + patience;
        continue;
      }
      lock.unlock();
      absl::Status trouble = channel.trouble();
      if (!trouble.ok() && !absl::IsUnavailable(trouble)) return trouble;
      if (std::chrono::steady_clock::now() >= give_up) {
        return DeadlineExceeded("nothing was acknowledged for {:g} s{}{}",
                                patience.count() / 1000.0, trouble.ok() ? "" : ": ",
                                Message(trouble));
      }
      lock.lock();
    }
    return absl::OkStatus();
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t sent_ = 0;
  uint64_t settled_ = 0;
};

}  // namespace reel
