// The recorder's thread: it takes committed steps from the game, and runs a MatchWriter over them.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "recorder/history.h"
#include "recorder/match_writer.h"
#include "reel/recorder.h"

namespace reel {

struct Sharing {
  SharedClip clip;
  EntityFilter keeps;
};

// One commit, with what was declared since the one before.
struct Job {
  Step step;
  std::vector<Track> tracks;
  Tags tags;
  std::vector<Sharing> clips;
};

class Worker {
 public:
  Worker(MatchHeader header, std::unique_ptr<ChunkSink> sink, const RecorderOptions& options);
  ~Worker();

  // Swaps the job for a spent one, whose memory the game can use again. Waking a thread costs more
  // than all the rest of a commit, so the worker is woken only if the job is `urgent`.
  void Submit(Job& job, bool urgent);
  // Only the tags and clips of the job count.
  void End(Job last);

  // Blocks until every job is encoded and its chunks handed to the sink.
  void Settle();
  // Blocks until few jobs are waiting.
  void CatchUp();

  ChunkSink& sink() { return *sink_; }
  absl::Status status() const;
  size_t pending_bytes() const;
  uint64_t dropped_windows() const { return dropped_windows_; }

 private:
  // What the game has asked for since the worker last looked.
  struct Orders {
    bool work = false;
    bool close_chunks = false;
    bool end = false;
    bool stop = false;
    Job last;
  };

  void Run();
  absl::Status Perform(Job& job);
  void Declare(Job& job);
  // A filtered clip waits for its last tick, unless no more will come.
  absl::Status Share(bool no_more);
  absl::Status Complete();
  void Order(bool Orders::*order);
  void Fail(const absl::Status& status);

  const RecorderOptions options_;
  const std::unique_ptr<ChunkSink> sink_;
  History history_;
  MatchWriter writer_;
  std::vector<Sharing> unshared_;
  std::atomic<size_t> queued_bytes_ = 0;
  std::atomic<bool> owes_end_ = false;
  std::atomic<uint64_t> dropped_windows_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable ordered_;
  std::condition_variable finished_;
  std::vector<Job> queue_;
  std::vector<Job> spent_;
  Orders orders_;
  uint64_t rounds_begun_ = 0;
  uint64_t rounds_finished_ = 0;
  absl::Status status_;

  std::thread thread_;
};

}  // namespace reel
