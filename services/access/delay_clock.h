// Says which of a shard's records are old enough for a delayed viewer. Records are stamped on a
// steady clock, so setting the wall clock changes nothing. This allows for stamps from another such
// clock: that of an earlier run, or of another node.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <utility>

namespace reel {

// One thread at a time may call NoteRestart and NoteArrival, and any thread CutoffSecond.
class DelayClock {
 public:
  // The clock must outlive it.
  explicit DelayClock(const std::function<int64_t()>& now_ms) : now_ms_(now_ms) {}

  // Call it before any viewer comes. What looks like time between two runs may only be the clock
  // having been set, so it does not count towards the delay of a match that is still being played.
  void NoteRestart(int64_t last_received_ms) {
    started_ms_ = now_ms_();
    downtime_ms_ = last_received_ms > 0 ? std::max<int64_t>(0, started_ms_ - last_received_ms) : 0;
  }

  // Call it for each new record that another node may have stamped. If that node's clock is behind
  // this one, its records seem older than they are.
  void NoteArrival(int64_t received_ms) {
    const int64_t now_ms = now_ms_();
    if (now_ms - period_start_ms_ >= kPeriodMs) {
      period_start_ms_ = now_ms;
      last_period_lag_ = std::exchange(period_lag_, 0);
    }
    period_lag_ = std::max(period_lag_, (now_ms - received_ms) / 1000);
    lag_seconds_ = std::max(period_lag_, last_period_lag_);
  }

  // Records that were stamped before this second began are old enough to be shown.
  int64_t CutoffSecond(int64_t delay_seconds, bool match_is_complete) const {
    int64_t cutoff_ms = now_ms_() - 1000 * (delay_seconds + lag_seconds_);
    if (!match_is_complete && cutoff_ms < started_ms_) cutoff_ms -= downtime_ms_;
    return cutoff_ms / 1000;
  }

 private:
  static constexpr int64_t kPeriodMs = 3000;  // Longer than from one heartbeat to the next.

  const std::function<int64_t()>& now_ms_;
  int64_t started_ms_ = 0;
  int64_t downtime_ms_ = 0;
  // The lag is the greatest that has been seen, in seconds, in this period and the last.
  int64_t period_start_ms_ = 0;
  int64_t period_lag_ = 0;
  int64_t last_period_lag_ = 0;
  std::atomic<int64_t> lag_seconds_ = 0;
};

}  // namespace reel
