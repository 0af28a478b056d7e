#include "background.h"

#include <vector>

namespace reel_godot {
namespace {

// The last future of std::async blocks when it is destroyed, so these outlive their callers'.
std::vector<std::shared_future<void>> running;

}  // namespace

std::shared_future<void> RunInBackground(std::function<void()> work) {
  std::erase_if(running, IsDone);
  return running.emplace_back(std::async(std::launch::async, std::move(work)));
}

bool IsDone(const std::shared_future<void>& work) {
  return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void WaitForBackground() {
  for (const std::shared_future<void>& work : running) work.wait();
  running.clear();
}

}  // namespace reel_godot
