#pragma once

#include <algorithm>
#include <deque>
#include <future>
#include <string>
#include <thread>
#include <utility>

#include "absl/status/status.h"

#include "cli/progress.h"
#include "core/base/status.h"

namespace reel {

// Calls `work` on each item, on every core. It gives each item and its result to `take`, in order
// and on this thread, and stops if that fails. `what` is as for Progress.
absl::Status ForEachInParallel(const auto& items, const std::string& what, const auto& work,
                               const auto& take) {
  // There are more threads than cores, since each also waits for the service.
  const size_t max_running = 2 * std::max<size_t>(1, std::thread::hardware_concurrency());
  Progress progress(what, items.size());
  std::deque<std::future<decltype(work(items.front()))>> running;
  auto next = items.begin();
  for (const auto& item : items) {
    for (; next != items.end() && running.size() < max_running; ++next) {
      running.push_back(std::async(std::launch::async, [&work, next] { return work(*next); }));
    }
    REEL_RETURN_IF_ERROR(take(item, running.front().get()));
    running.pop_front();
    progress.Advance();
  }
  return absl::OkStatus();
}

}  // namespace reel
