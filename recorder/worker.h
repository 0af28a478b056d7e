// The recorder's thread: it takes committed steps from the game, and runs a MatchWriter over them.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/port/exit_hook.h"
#include "recorder/history.h"
#include "recorder/kill_cam_cutter.h"
#include "recorder/match_writer.h"
#include "recorder/warnings.h"
#include "reel/recorder.h"

namespace reel {

struct Sharing {
  SharedClip clip;
  EntityFilter keeps;
};

// One commit, with what was declared since the one before.
struct Job {
  // Of a job that stands for several commits, of which only the last is recorded.
  struct Skipped {
    Tick first_tick = 0;
    size_t net_bytes = 0;  // Of the step, when it was last cut down to its net changes.
  };

  Step step;
  std::vector<Track> tracks;
  Tags tags;
  std::vector<Sharing> clips;
  std::optional<Skipped> skipped;
};

class Worker {
 public:
  // The warnings must outlive it.
  Worker(MatchHeader header, std::unique_ptr<ChunkSink> sink, const RecorderOptions& options,
         Warnings& warnings);
  ~Worker();

  // Swaps the job for a spent one, whose memory the game can use again. Waking a thread costs more
  // than all the rest of a commit, so the worker is woken only if the job is `urgent`. It fails,
  // once, for something that was left out of an earlier job.
  absl::Status Submit(Job& job, bool urgent);
  // Only the tags and clips of the job count.
  void End(Job last);

  // Blocks until every job is encoded, and its chunks and kill cams handed to the sink.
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

  // Both need `mutex_`, and leave the job empty.
  void Enqueue(Job& job, size_t bytes);
  void JoinToLast(Job& job);

  void Run();
  Recording Describe(MatchHeader header);
  absl::Status Perform(Job& job);
  void Declare(Job& job);
  // A filtered clip waits for its last tick, unless no more will come.
  absl::Status Share(bool no_more);
  // Gives whether there is more to cut at once.
  bool CutKillCams(const Orders& orders, bool paused);
  absl::Status Complete();
  void Order(bool Orders::*order);
  void Fail(const absl::Status& status);
  void Join();

  const RecorderOptions options_;
  Warnings& warnings_;
  const std::unique_ptr<ChunkSink> sink_;
  const bool cuts_kill_cams_;
  History history_;
  MatchWriter writer_;
  KillCamCutter cutter_;
  std::vector<Sharing> unshared_;
  uint64_t skipped_windows_ = 0;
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
  absl::Status left_out_;  // Until Submit has given it.
  size_t largest_job_bytes_ = 0;
  bool stopped_ = false;

  std::thread thread_;
  std::optional<ExitHook> stop_at_exit_;
  std::optional<ExitHook> join_at_exit_;
};

}  // namespace reel
