// Tells those who wait on a topic, such as readers at a match's live edge, that it has changed.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "reel/limits.h"

namespace reel {

// Safe to use from any thread.
class Notifier {
  struct Watcher {
    explicit Watcher(std::function<void()> function) : wake(std::move(function)) {}

    std::function<void()> wake;
    std::atomic<int64_t> from_tick = -1;
  };
  struct Topic {
    std::list<Watcher> wakes;
    std::atomic<uint64_t> stamp = 0;
  };
  using Topics = std::map<std::string, Topic>;

 public:
  // `wake` must be quick, and must not call back in here. Once the watch is destroyed, it is
  // neither running nor ever called again.
  class Watch {
   public:
    Watch(Notifier& notifier, const std::string& topic, std::function<void()> wake)
        : notifier_(notifier) {
      const std::lock_guard lock(notifier_.mutex_);
      topic_ = notifier_.topics_.try_emplace(topic).first;
      auto& wakes = topic_->second.wakes;
      if (wakes.empty()) topic_->second.stamp = ++notifier_.last_stamp_;
      wake_ = wakes.emplace(wakes.end(), std::move(wake));
    }

    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

    ~Watch() {
      const std::lock_guard lock(notifier_.mutex_);
      topic_->second.wakes.erase(wake_);
      if (topic_->second.wakes.empty()) notifier_.topics_.erase(topic_);
    }

    // It rises with each change, before anyone is woken, and is the same for all who watch.
    uint64_t stamp() const { return topic_->second.stamp; }
    // It is not woken for a change that leaves a live match short of this tick.
    void SleepUntil(int64_t tick) { wake_->from_tick = tick; }

   private:
    Notifier& notifier_;
    Topics::iterator topic_;
    std::list<Watcher>::iterator wake_;
  };

  void Wake(const std::string& topic, int64_t reached = kMaxTick) {
    const std::lock_guard lock(mutex_);
    const auto found = topics_.find(topic);
    if (found == topics_.end()) return;
    found->second.stamp = ++last_stamp_;
    for (const Watcher& watcher : found->second.wakes) {
      if (reached >= watcher.from_tick) watcher.wake();
    }
  }

 private:
  std::mutex mutex_;
  Topics topics_;
  uint64_t last_stamp_ = 0;
};

}  // namespace reel
