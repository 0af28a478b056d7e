// Tells readers at the live edge that their match has changed.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace reel {

// Safe to use from any thread.
class Watchers {
 public:
  using Watch = std::shared_ptr<void>;

  // `wake` must be quick, and must not call back in here. Once the watch is released, it is neither
  // running nor ever called again.
  [[nodiscard]] Watch Add(const std::string& match, std::function<void()> wake) {
    const std::lock_guard lock(mutex_);
    const auto entry = wakes_.emplace(match, std::move(wake));
    return {nullptr, [this, entry](void* /*nothing*/) {
              const std::lock_guard release(mutex_);
              wakes_.erase(entry);
            }};
  }

  void Wake(const std::string& match) {
    const std::lock_guard lock(mutex_);
    for (auto [entry, end] = wakes_.equal_range(match); entry != end; ++entry) entry->second();
  }

 private:
  std::mutex mutex_;
  std::multimap<std::string, std::function<void()>> wakes_;
};

}  // namespace reel
