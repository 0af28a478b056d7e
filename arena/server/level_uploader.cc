#include "arena/server/level_uploader.h"

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "arena/shared/level_file.h"

namespace arena {

std::jthread UploadLevel(reel::Service& service) {
  return std::jthread([&service](const std::stop_token& stop) {
    constexpr std::chrono::seconds kRetryAfter(2);
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    do {
      const absl::Status status = service.AddLevel(LevelFile()).status();
      if (!absl::IsUnavailable(status) && !absl::IsDeadlineExceeded(status)) return;
      stopped.wait_for(lock, stop, kRetryAfter, [] { return false; });
    } while (!stop.stop_requested());
  });
}

}  // namespace arena
