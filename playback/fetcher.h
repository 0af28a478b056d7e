// A player's thread: it reads and decodes a stream, a bounded way ahead of the game.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/status.h"

#include "reel/delta.h"
#include "reel/source.h"

namespace reel {

class Fetcher {
 public:
  explicit Fetcher(std::unique_ptr<ChunkStream> stream);
  ~Fetcher();

  // Takes the next step if it has come.
  bool Take(Step& step);
  bool Wait(Duration timeout);
  // How the stream ended, once it has and every step is taken.
  std::optional<absl::Status> outcome() const;
  std::vector<std::string> damage() const;
  const Clip& clip() const { return clip_; }  // Once a step has been taken.

  void Cancel();
  bool stopped() const { return stopped_; }

 private:
  absl::Status Fetch();

  const std::shared_ptr<ChunkStream> stream_;
  Clip clip_;
  std::atomic<bool> stopped_ = false;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Step> steps_;
  size_t bytes_ = 0;
  std::vector<std::string> damage_;
  std::optional<absl::Status> outcome_;
  bool cancelled_ = false;

  std::thread thread_;
};

}  // namespace reel
