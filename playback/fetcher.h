// A player's thread: it reads and decodes a stream, a bounded way ahead of the game. It can be
// given one stream after another, and keeps what they share, so a seek does not pay for a baseline
// again.
#pragma once

#include <algorithm>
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

#include "core/codec/clip_reader.h"
#include "core/codec/merger.h"
#include "reel/source.h"

namespace reel {

inline bool HasPackets(const Step& step) {
  return std::ranges::any_of(step.tracks,
                             [](const Delta& delta) { return !delta.packets().empty(); });
}

// One tick, ready to play.
struct Fetched {
  Step step;
  // The world after the step, to start from. A stream's first step has one, and so has every few.
  std::unique_ptr<const Merger> checkpoint;
  size_t bytes = 0;
};

class Fetcher {
 public:
  Fetcher();
  ~Fetcher();

  // Drops whatever was being fetched. The steps begin with the clip's first; or, given `keep_from`,
  // with the last at or before that tick, if the clip's first window goes back so far.
  void Start(std::unique_ptr<ChunkStream> stream, std::optional<double> keep_from, double horizon);
  // It rests once it has decoded this tick.
  void SetHorizon(double tick);
  void Cancel();

  // Takes the next step if it has come.
  std::optional<Fetched> Take();
  bool Wait(std::chrono::steady_clock::time_point deadline);
  // How the stream ended, once it has and every step is taken.
  std::optional<absl::Status> outcome() const;
  // Of the first stream, once a step has been taken.
  const Clip& clip() const { return *clip_; }
  // The last tick that the match is known to have.
  Tick edge() const { return edge_; }
  std::vector<std::string> damage() const;
  bool stopped() const;

 private:
  void Run();
  absl::Status Fetch(const std::shared_ptr<ChunkStream>& stream, std::optional<double> keep_from);
  // Waits until there is room for more. Gives false if the stream is no longer wanted.
  bool Deliver(const std::shared_ptr<ChunkStream>& stream, Step step, const Merger* checkpoint);
  void NoteDamage();

  std::unique_ptr<ClipReader> reader_;  // The thread's own.
  size_t damage_noted_ = 0;
  std::optional<Clip> clip_;
  std::atomic<Tick> edge_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<ChunkStream> wanted_;  // Null once it has ended or been cancelled.
  std::optional<double> keep_from_;
  double horizon_ = 0;
  bool busy_ = false;
  bool closing_ = false;
  std::deque<Fetched> queue_;
  size_t bytes_ = 0;
  std::vector<std::string> damage_;
  std::optional<absl::Status> outcome_;

  std::thread thread_;
};

}  // namespace reel
