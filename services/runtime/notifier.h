// Tells those who wait on a topic, such as readers at a match's live edge, that it has changed.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <string>
#include <utility>

#include "core/port/mutex.h"
#include "reel/limits.h"

namespace reel {

// The topic of the feed of changes. Every other topic is a match's id, which is never empty.
inline constexpr const char* kChangesTopic = "";

// Safe to use from any thread.
class Notifier {
  struct Watcher {
    explicit Watcher(std::function<void()> function) : wake(std::move(function)) {}

    std::function<void()> wake;
    std::atomic<int64_t> from_tick = -1;
  };
  struct Topic {
    std::list<Watcher> watchers;
    std::atomic<uint64_t> version = 0;
  };
  using Topics = std::map<std::string, Topic>;

 public:
  // Has `wake` called whenever the topic changes. `wake` must be quick, and must not call the
  // notifier. Once the watch is destroyed, `wake` is neither running nor ever called again.
  class Watch {
   public:
    Watch(Notifier& notifier, const std::string& topic, std::function<void()> wake)
        : notifier_(notifier) {
      const MutexLock lock(notifier_.mutex_);
      topic_ = notifier_.topics_.try_emplace(topic).first;
      std::list<Watcher>& watchers = topic_->second.watchers;
      if (watchers.empty()) topic_->second.version = ++notifier_.last_version_;
      watcher_ = watchers.emplace(watchers.end(), std::move(wake));
    }

    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

    ~Watch() {
      const MutexLock lock(notifier_.mutex_);
      topic_->second.watchers.erase(watcher_);
      if (topic_->second.watchers.empty()) notifier_.topics_.erase(topic_);
    }

    // It rises with each change, before anyone is woken, and is the same for all who watch.
    uint64_t version() const { return topic_->second.version; }
    // From now on, a change that leaves a live match short of this tick does not wake this watch.
    void SleepUntil(int64_t tick) { watcher_->from_tick = tick; }

   private:
    Notifier& notifier_;
    Topics::iterator topic_;
    std::list<Watcher>::iterator watcher_;
  };

  // `last_tick` is as far as the match has got, if the topic is a live match.
  void Wake(const std::string& topic, int64_t last_tick = kMaxTick) {
    const MutexLock lock(mutex_);
    const auto found = topics_.find(topic);
    if (found == topics_.end()) return;
    found->second.version = ++last_version_;
    for (const Watcher& watcher : found->second.watchers) {
      if (last_tick >= watcher.from_tick) watcher.wake();
    }
  }

 private:
  Mutex mutex_;
  Topics topics_ ABSL_GUARDED_BY(mutex_);
  uint64_t last_version_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace reel
