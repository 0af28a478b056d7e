#include "recorder/worker.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/port/process.h"
#include "core/port/random.h"
#include "recorder/filtered_clip.h"
#include "recorder/net_changes.h"

namespace reel {
namespace {

// A game that commits nothing for this long has paused, and its open chunk goes out as it is.
constexpr Duration kIdleTimeout(250);
constexpr Duration kHeartbeatInterval(2000);
// An importer that keeps no more than this waiting also keeps the worker's memory in its cache.
constexpr size_t kShortQueueBytes = 1 << 20;

Tick TicksOfHistory(const MatchHeader& header, const RecorderOptions& options,
                    bool cuts_kill_cams) {
  const Tick for_kill_cams =
      cuts_kill_cams ? header.TicksIn(header.kill_cams.seconds_before) + 1 : 0;
  return std::max(for_kill_cams, header.TicksIn(options.history_seconds));
}

}  // namespace

Worker::Worker(MatchHeader header, std::unique_ptr<ChunkSink> sink, const RecorderOptions& options,
               Warnings& warnings)
    : options_(options),
      warnings_(warnings),
      sink_(std::move(sink)),
      cuts_kill_cams_(KillCamCutter::IsNeeded(header, options, *sink_)),
      history_(TicksOfHistory(header, options, cuts_kill_cams_), header.schema),
      writer_(MakeWriterContext(std::move(header))),
      cutter_(writer_, history_, options_, *sink_, warnings),
      thread_(&Worker::Run, this) {
  stop_at_exit_.emplace(ExitHook::Stage::kStopRecorder, [this] { RequestStop(); });
  join_at_exit_.emplace(ExitHook::Stage::kAwaitRecorder, [this] { Join(); });
}

Worker::~Worker() {
  join_at_exit_.reset();
  stop_at_exit_.reset();
  RequestStop();
  Join();
}

void Worker::Join() {
  // A callback of the game's may be what has called exit().
  if (thread_.joinable() && thread_.get_id() != std::this_thread::get_id()) thread_.join();
}

WriterContext Worker::MakeWriterContext(MatchHeader header) {
  const Tick window_ticks = header.TicksIn(options_.window_seconds);
  const auto output = [this](const Track& track, Chunk chunk) {
    history_.Add(track, chunk);
    cutter_.Add(chunk);
    sink_->Write(std::move(chunk));
  };
  const auto left_out = [this](const absl::Status& what) {
    warnings_.Add(what);
    const MutexLock lock(mutex_);
    left_out_.Update(what);
  };
  using Absences = RosterTracker::Absences;
  return {.header = std::move(header),
          .writer = options_.writer.value_or(RandomBits()),
          .window_ticks = window_ticks,
          .output = output,
          .absences = sink_->has_viewers() ? Absences::kNoted : Absences::kIgnored,
          .left_out = left_out,
          .warn = [this](const absl::Status& what) { warnings_.Add(what); }};
}

absl::Status Worker::Submit(Job& job, bool urgent) {
  const size_t bytes = job.step.bytes();
  absl::Status left_out;
  {
    const MutexLock lock(mutex_);
    if (!status_.ok()) return absl::OkStatus();
    // Shedding windows keeps the queue short unless the sink itself blocks, as a stalled disk does.
    // One or two very large ticks do not mean that it has, so the limit allows for them.
    largest_job_bytes_ = std::max(largest_job_bytes_, bytes);
    if (!queue_.empty() && queued_bytes_ > 2 * (options_.memory_bytes + largest_job_bytes_)) {
      MergeIntoLastJob(job);
    } else {
      Enqueue(job, bytes);
    }
    if (urgent) requests_.work = true;
    left_out = std::exchange(left_out_, absl::OkStatus());
  }
  if (urgent) requested_.notify_one();
  return left_out;
}

void Worker::Enqueue(Job& job, size_t bytes) {
  queue_.push_back(std::exchange(job, {}));
  queued_bytes_ += bytes;
  if (spare_jobs_.empty()) return;
  job = std::move(spare_jobs_.back());
  spare_jobs_.pop_back();
}

void Worker::MergeIntoLastJob(Job& job) {
  Job& last = queue_.back();
  if (!last.skipped) {
    last.skipped = {.first_tick = last.step.tick};
    left_out_.Update(Unavailable(
        "tick {}: the recorder's thread is {} MiB behind; ticks are left out until it catches up",
        last.step.tick, queued_bytes_ >> 20));
  }
  for (Track& track : std::exchange(job.tracks, {})) last.tracks.push_back(std::move(track));
  for (ClipToShare& clip : std::exchange(job.clips, {})) last.clips.push_back(std::move(clip));
  for (auto& [key, value] : std::exchange(job.tags, {})) last.tags[key] = std::move(value);

  queued_bytes_ -= last.step.bytes();
  SkipTo(job.step, last.step);
  job.step.Clear();
  // Compacting only when the changes have doubled keeps the cost of a tick the same, however long
  // this lasts.
  if (last.step.bytes() > 2 * last.skipped->net_bytes) {
    for (Delta& delta : last.step.tracks) KeepNetChanges(delta);
    last.skipped->net_bytes = last.step.bytes();
  }
  queued_bytes_ += last.step.bytes();
}

void Worker::End(Job last) {
  const MutexLock lock(mutex_);
  end_pending_ = true;
  requests_.end = true;
  requests_.last = std::move(last);
  requested_.notify_one();
}

void Worker::RequestStop() {
  const MutexLock lock(mutex_);
  requests_.stop = true;
  requested_.notify_one();
}

void Worker::WaitUntilEncoded() {
  MutexLock lock(mutex_);
  requests_.close_chunks = true;
  requested_.notify_one();
  // A round that is under way has not seen the request, so wait for the one after it.
  const uint64_t round = rounds_begun_ + 1;
  while (rounds_finished_ < round && !stopped_) round_finished_.wait(lock);
}

void Worker::WaitForShortQueue() {
  const size_t limit = std::min(kShortQueueBytes, options_.memory_bytes / 4);
  if (queued_bytes_ <= limit) return;
  MutexLock lock(mutex_);
  requests_.work = true;
  requested_.notify_one();
  while (queued_bytes_ > limit && !stopped_) round_finished_.wait(lock);
}

absl::Status Worker::status() const {
  const MutexLock lock(mutex_);
  return status_;
}

size_t Worker::pending_bytes() const {
  // The sink is asked last, so that what moves to it meanwhile is not missed.
  const size_t own = queued_bytes_ + (end_pending_ ? 1 : 0);
  return own + sink_->pending_bytes();
}

void Worker::FailIfError(const absl::Status& status) {
  if (status.ok()) return;
  const MutexLock lock(mutex_);
  status_.Update(status);
}

void Worker::Run() {
  NameThisThread("reel-recorder");
  MakeThisThreadWaitItsTurn();
  std::vector<Job> jobs;
  Requests requests;
  while (!requests.stop) {
    MutexLock lock(mutex_);
    requested_.wait_for(lock, has_more_to_cut_ ? Duration(0) : kIdleTimeout,
                        [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return requests_.any(); });
    requests = std::exchange(requests_, {});
    jobs.swap(queue_);
    queue_.reserve(jobs.capacity());  // So that the game's thread does not have to allocate.
    ++rounds_begun_;
    const absl::Status status = status_;
    lock.unlock();

    RunRound(jobs, requests, status);

    lock.lock();
    std::ranges::move(jobs, std::back_inserter(spare_jobs_));
    jobs.clear();
    ++rounds_finished_;
    round_finished_.notify_all();
  }
  sink_->Close();
  const MutexLock lock(mutex_);
  status_.Update(FailedPrecondition("the recorder has closed, since the process is exiting"));
  stopped_ = true;
  round_finished_.notify_all();
}

void Worker::RunRound(std::vector<Job>& jobs, Requests& requests, absl::Status status) {
  for (Job& job : jobs) {
    queued_bytes_ -= job.step.bytes();
    if (status.ok()) status = WriteJob(job);
    job.step.Clear();
  }
  if (!jobs.empty()) last_job_time_ = Clock::now();

  // With a fixed writer id, chunks must not depend on timing, so a pause does not close them.
  const bool paused = Clock::now() - last_job_time_ >= kIdleTimeout;
  const bool closes_chunks =
      (paused && !options_.writer) || requests.close_chunks || requests.no_more_ticks();
  if (status.ok() && closes_chunks) status = writer_.CloseChunks();
  has_more_to_cut_ = false;
  if (status.ok()) has_more_to_cut_ = CutKillCams(requests, paused);

  TakeTagsAndClips(requests.last);
  if (status.ok()) status = ShareDueClips(requests.no_more_ticks());
  if (requests.end) {
    if (status.ok()) CompleteMatch();
    ended_ = true;
  }

  if (Clock::now() - last_heartbeat_time_ >= kHeartbeatInterval) {
    if (status.ok() && writer_.last_tick() && !ended_) sink_->Heartbeat();
    last_heartbeat_time_ = Clock::now();
  }
  sink_->Tend();
  FailIfError(status);
  FailIfError(sink_->status());
}

bool Worker::CutKillCams(const Requests& requests, bool paused) {
  if (requests.no_more_ticks()) {
    cutter_.Finish();
    return false;
  }
  bool more = cutter_.CutSome();
  while (more && requests.close_chunks) more = cutter_.CutSome();
  if (!more && (paused || requests.close_chunks)) cutter_.Flush();
  return more;
}

absl::Status Worker::WriteJob(Job& job) {
  for (const Track& track : std::exchange(job.tracks, {})) writer_.AddTrack(track);
  TakeTagsAndClips(job);
  if (const auto& schema = job.step.on(kMainTrack).schema()) history_.registry()->Adopt(*schema);
  if (!writer_.last_tick()) sink_->Claim(writer_.header(), writer_.id(), job.step.tick);
  const bool shed = ShouldShed(job.step.tick);
  if (cuts_kill_cams_) cutter_.BeforeWrite(job.step);
  absl::Status status = writer_.Write(job.step, shed);
  cutter_.AfterWrite(job.step);
  if (job.skipped) {
    const Tick window_ticks = writer_.header().TicksIn(options_.window_seconds);
    skipped_windows_ += (job.step.tick - job.skipped->first_tick + window_ticks - 1) / window_ticks;
    job.skipped.reset();
  }
  dropped_windows_ = writer_.dropped_windows() + skipped_windows_;
  if (!status.ok()) return At(fmt::format("tick {}", job.step.tick), status);
  return ShareDueClips(/*no_more_ticks=*/false);
}

bool Worker::ShouldShed(Tick tick) {
  if (!writer_.last_tick()) return false;
  // Recording resumes only when a quarter of the memory is free. Otherwise each window would be
  // dropped again after a few ticks.
  const size_t limit = writer_.dropping() ? options_.memory_bytes / 4 * 3 : options_.memory_bytes;
  if (queued_bytes_ + sink_->memory_bytes() <= limit) return false;
  if (!writer_.dropping()) {
    warnings_.Add(
        Unavailable("tick {}: windows are being dropped, since {} MiB are waiting already", tick,
                    options_.memory_bytes >> 20));
  }
  return true;
}

void Worker::TakeTagsAndClips(Job& job) {
  writer_.SetTags(std::exchange(job.tags, {}));
  for (ClipToShare& sharing : std::exchange(job.clips, {})) {
    std::erase_if(clips_to_share_,
                  [&](const ClipToShare& old) { return old.clip.name == sharing.clip.name; });
    clips_to_share_.push_back(std::move(sharing));
  }
}

absl::Status Worker::ShareDueClips(bool no_more_ticks) {
  const std::optional<Tick> now = writer_.last_tick();
  if (!now) return absl::OkStatus();
  for (auto next = clips_to_share_.begin(); next != clips_to_share_.end();) {
    if (next->keeps && next->clip.ticks.to > *now && !no_more_ticks) {
      ++next;
      continue;
    }
    ClipToShare due = std::move(*next);
    next = clips_to_share_.erase(next);
    if (due.keeps) {
      REEL_RETURN_IF_ERROR(ShareFiltered(std::move(due.clip), due.keeps));
    } else {
      sink_->Share(due.clip, {});
    }
  }
  return absl::OkStatus();
}

absl::Status Worker::ShareFiltered(SharedClip clip, const EntityFilter& keeps) {
  REEL_RETURN_IF_ERROR(writer_.CloseChunks());
  auto past = std::make_unique<ChunkQueue>(Clip{.header = writer_.header(), .ticks = clip.ticks});
  history_.Read(writer_.PublicStateTracks(), clip.ticks.from, *past);
  const absl::StatusOr<std::vector<Chunk>> chunks =
      EncodeFiltered(std::move(past), history_.registry(), keeps);
  if (!chunks.ok()) {
    warnings_.Add(At("clip " + Quoted(clip.name) + " is not shared", chunks.status()));
    return absl::OkStatus();
  }
  // With no chunks of its own, it would be taken for an unfiltered clip.
  if (chunks->empty()) return absl::OkStatus();
  clip.ticks = {chunks->front().envelope.first_tick, chunks->back().envelope.last_tick};
  sink_->Share(clip, *chunks);
  return absl::OkStatus();
}

void Worker::CompleteMatch() {
  if (!writer_.last_tick()) sink_->Claim(writer_.header(), writer_.id(), 0);
  sink_->End(writer_.last_tick(), writer_.unsent_tags());
  end_pending_ = false;
}

}  // namespace reel
