// The recorder's thread: it takes committed steps from the game, and runs a MatchWriter over them.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "core/port/exit_hook.h"
#include "core/port/mutex.h"
#include "recorder/history.h"
#include "recorder/kill_cam_cutter.h"
#include "recorder/match_writer.h"
#include "recorder/warnings.h"
#include "reel/recorder.h"

namespace reel {

struct ClipToShare {
  SharedClip clip;
  EntityFilter keeps;  // Null unless the clip is filtered.
};

// One commit, with what was declared since the one before.
struct Job {
  // Present when several commits were merged into this job. Only the last one's tick is recorded.
  struct Skipped {
    Tick first_tick = 0;
    size_t net_bytes = 0;  // Of the step, when it was last cut down to its net changes.
  };

  Step step;
  std::vector<Track> tracks;
  Tags tags;
  std::vector<ClipToShare> clips;
  std::optional<Skipped> skipped;
};

// The public methods are for the game's thread. The worker runs in rounds: each takes all the jobs
// and requests that are waiting, and handles them with no lock held.
class Worker {
 public:
  // The warnings must outlive it.
  Worker(MatchHeader header, std::unique_ptr<ChunkSink> sink, const RecorderOptions& options,
         Warnings& warnings);
  ~Worker();

  // Swaps the job for an empty one, whose memory the game can use again. Waking a thread costs more
  // than all the rest of a commit, so the worker is woken only if the job is `urgent`. If something
  // was left out of an earlier job, this returns that error, once.
  absl::Status Submit(Job& job, bool urgent);
  // Completes the match. Only the tags and clips of `last` are used.
  void End(Job last);

  // Blocks until every job is encoded, and its chunks and kill cams handed to the sink.
  void WaitUntilEncoded();
  // Blocks until few jobs are waiting.
  void WaitForShortQueue();

  ChunkSink& sink() { return *sink_; }
  absl::Status status() const;
  size_t pending_bytes() const;
  uint64_t dropped_windows() const { return dropped_windows_; }

 private:
  using Clock = std::chrono::steady_clock;

  // What the game has asked for since the last round began.
  struct Requests {
    bool any() const { return work || close_chunks || end || stop; }
    bool no_more_ticks() const { return end || stop; }

    bool work = false;
    bool close_chunks = false;
    bool end = false;
    bool stop = false;
    Job last;  // As given to End.
  };

  WriterContext MakeWriterContext(MatchHeader header);
  // Both leave the job empty.
  void Enqueue(Job& job, size_t bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void MergeIntoLastJob(Job& job) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void RequestStop();
  void Join();

  // These run on the worker's thread.
  void Run();
  // `status` is the recording's so far. Once it is an error, jobs are discarded.
  void RunRound(std::vector<Job>& jobs, Requests& requests, absl::Status status);
  absl::Status WriteJob(Job& job);
  // Whether so much is waiting in memory that the tick must be dropped. It warns when that begins.
  bool ShouldShed(Tick tick);
  void TakeTagsAndClips(Job& job);
  // A filtered clip waits for its last tick, unless no more ticks will come.
  absl::Status ShareDueClips(bool no_more_ticks);
  absl::Status ShareFiltered(SharedClip clip, const EntityFilter& keeps);
  // Returns whether there is more to cut at once.
  bool CutKillCams(const Requests& requests, bool paused);
  void CompleteMatch();
  void FailIfError(const absl::Status& status);

  const RecorderOptions options_;
  Warnings& warnings_;
  const std::unique_ptr<ChunkSink> sink_;
  const bool cuts_kill_cams_;

  // Only the worker's thread uses these.
  History history_;
  MatchWriter writer_;
  KillCamCutter cutter_;
  std::vector<ClipToShare> clips_to_share_;
  uint64_t skipped_windows_ = 0;
  Clock::time_point last_job_time_ = Clock::now();
  Clock::time_point last_heartbeat_time_ = last_job_time_;
  bool has_more_to_cut_ = false;
  bool ended_ = false;

  std::atomic<size_t> queued_bytes_ = 0;
  std::atomic<bool> end_pending_ = false;  // End has been called, and the sink has yet to hear.
  std::atomic<uint64_t> dropped_windows_ = 0;

  mutable Mutex mutex_;
  std::condition_variable requested_;
  std::condition_variable round_finished_;
  std::vector<Job> queue_ ABSL_GUARDED_BY(mutex_);
  std::vector<Job> spare_jobs_ ABSL_GUARDED_BY(mutex_);
  Requests requests_ ABSL_GUARDED_BY(mutex_);
  uint64_t rounds_begun_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t rounds_finished_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
  absl::Status left_out_ ABSL_GUARDED_BY(mutex_);  // For Submit to return.
  size_t largest_job_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;

  std::thread thread_;
  std::optional<ExitHook> stop_at_exit_;
  std::optional<ExitHook> join_at_exit_;
};

}  // namespace reel
