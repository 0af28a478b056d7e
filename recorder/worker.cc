#include "recorder/worker.h"

#include <algorithm>
#include <iterator>
#include <random>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "recorder/filtered_clip.h"
#include "recorder/net_changes.h"

namespace reel {
namespace {

using Clock = std::chrono::steady_clock;

// A game that commits nothing for this long has paused, and its open chunk goes out as it is.
constexpr Duration kIdle(250);
constexpr Duration kHeartbeat(2000);
// An importer that keeps no more than this waiting also keeps the worker's memory in its cache.
constexpr size_t kShortQueueBytes = 1 << 20;

WriterId RandomWriter() {
  std::random_device device;
  return uint64_t{device()} << 32 | device();
}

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
      history_(TicksOfHistory(header, options, cuts_kill_cams_)),
      writer_(Describe(std::move(header))),
      cutter_(writer_, history_, options_.could_see, *sink_, warnings),
      thread_(&Worker::Run, this) {
  stop_at_exit_.emplace(ExitHook::Stage::kStopRecorder, [this] { Order(&Orders::stop); });
  join_at_exit_.emplace(ExitHook::Stage::kAwaitRecorder, [this] { Join(); });
}

Worker::~Worker() {
  join_at_exit_.reset();
  stop_at_exit_.reset();
  Order(&Orders::stop);
  Join();
}

void Worker::Join() {
  // A callback of the game's may be what has called exit().
  if (thread_.joinable() && thread_.get_id() != std::this_thread::get_id()) thread_.join();
}

Recording Worker::Describe(MatchHeader header) {
  const Tick window_ticks = header.TicksIn(options_.window_seconds);
  const auto output = [this](const Track& track, Chunk chunk) {
    history_.Add(track, chunk);
    cutter_.Add(chunk);
    sink_->Write(std::move(chunk));
  };
  const auto left_out = [this](const absl::Status& what) {
    warnings_.Add(what);
    const std::lock_guard lock(mutex_);
    left_out_.Update(what);
  };
  return {std::move(header),
          options_.writer.value_or(RandomWriter()),
          window_ticks,
          output,
          sink_->has_viewers() ? Roster::Absences::kNoted : Roster::Absences::kIgnored,
          left_out,
          [this](const absl::Status& what) { warnings_.Add(what); }};
}

absl::Status Worker::Submit(Job& job, bool urgent) {
  const size_t bytes = job.step.bytes();
  absl::Status left_out;
  {
    const std::lock_guard lock(mutex_);
    if (!status_.ok()) return absl::OkStatus();
    // Shedding windows keeps the queue short unless the sink itself blocks, as a stalled disk does.
    // A tick or two of any size are no sign of that.
    largest_job_bytes_ = std::max(largest_job_bytes_, bytes);
    if (!queue_.empty() && queued_bytes_ > 2 * (options_.memory_bytes + largest_job_bytes_)) {
      JoinToLast(job);
    } else {
      Enqueue(job, bytes);
    }
    orders_.work = orders_.work || urgent;
    left_out = std::exchange(left_out_, absl::OkStatus());
  }
  if (urgent) ordered_.notify_one();
  return left_out;
}

void Worker::Enqueue(Job& job, size_t bytes) {
  queue_.push_back(std::exchange(job, {}));
  queued_bytes_ += bytes;
  if (spent_.empty()) return;
  job = std::move(spent_.back());
  spent_.pop_back();
}

void Worker::JoinToLast(Job& job) {
  Job& last = queue_.back();
  if (!last.skipped) {
    last.skipped = {.first_tick = last.step.tick};
    left_out_.Update(Unavailable(
        "tick {}: the recorder's thread is {} MiB behind; ticks are left out until it catches up",
        last.step.tick, queued_bytes_ >> 20));
  }
  for (Track& track : std::exchange(job.tracks, {})) last.tracks.push_back(std::move(track));
  for (Sharing& clip : std::exchange(job.clips, {})) last.clips.push_back(std::move(clip));
  for (auto& [key, value] : std::exchange(job.tags, {})) last.tags[key] = std::move(value);

  queued_bytes_ -= last.step.bytes();
  SkipTo(job.step, last.step);
  job.step.Clear();
  // Waiting until they have doubled keeps the cost of a tick the same, however long this lasts.
  if (last.step.bytes() > 2 * last.skipped->net_bytes) {
    for (Delta& delta : last.step.tracks) KeepNetChanges(delta);
    last.skipped->net_bytes = last.step.bytes();
  }
  queued_bytes_ += last.step.bytes();
}

void Worker::End(Job last) {
  const std::lock_guard lock(mutex_);
  owes_end_ = orders_.end = true;
  orders_.last = std::move(last);
  ordered_.notify_one();
}

void Worker::Order(bool Orders::*order) {
  const std::lock_guard lock(mutex_);
  orders_.*order = true;
  ordered_.notify_one();
}

void Worker::Settle() {
  std::unique_lock lock(mutex_);
  orders_.close_chunks = true;
  ordered_.notify_one();
  finished_.wait(lock, [&, round = rounds_begun_] { return rounds_finished_ > round || stopped_; });
}

void Worker::CatchUp() {
  const size_t limit = std::min(kShortQueueBytes, options_.memory_bytes / 4);
  if (queued_bytes_ <= limit) return;
  Order(&Orders::work);
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [&] { return queued_bytes_ <= limit || stopped_; });
}

absl::Status Worker::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

size_t Worker::pending_bytes() const {
  // The sink is asked last, since it is where these two go.
  const size_t own = queued_bytes_ + (owes_end_ ? 1 : 0);
  return own + sink_->pending_bytes();
}

void Worker::Fail(const absl::Status& status) {
  if (status.ok()) return;
  const std::lock_guard lock(mutex_);
  status_.Update(status);
}

void Worker::Run() {
  std::vector<Job> jobs;
  Clock::time_point last_word = Clock::now();
  Clock::time_point last_job = last_word;
  bool ended = false;
  bool cutting = false;
  for (Orders orders; !orders.stop;) {
    std::unique_lock lock(mutex_);
    ordered_.wait_for(lock, cutting ? Duration(0) : kIdle, [&] {
      return orders_.work || orders_.close_chunks || orders_.end || orders_.stop;
    });
    orders = std::exchange(orders_, {});
    jobs.swap(queue_);
    queue_.reserve(jobs.capacity());  // So that the game never has to.
    ++rounds_begun_;
    absl::Status status = status_;
    lock.unlock();

    for (Job& job : jobs) {
      queued_bytes_ -= job.step.bytes();
      if (status.ok()) status = Perform(job);
      job.step.Clear();
    }
    if (!jobs.empty()) last_job = Clock::now();
    const bool paused = Clock::now() - last_job >= kIdle;
    const bool closes =
        (paused && !options_.writer) || orders.close_chunks || orders.end || orders.stop;
    if (status.ok() && closes) status = writer_.CloseChunks();
    cutting = status.ok() && CutKillCams(orders, paused);
    Declare(orders.last);
    if (status.ok()) status = Share(orders.end || orders.stop);
    if (status.ok() && orders.end) status = Complete();
    ended = ended || orders.end;
    if (Clock::now() - last_word >= kHeartbeat) {
      if (status.ok() && writer_.last_tick() && !ended) sink_->Heartbeat();
      last_word = Clock::now();
    }
    sink_->Tend();
    Fail(status);
    Fail(sink_->status());

    lock.lock();
    std::ranges::move(jobs, std::back_inserter(spent_));
    jobs.clear();
    ++rounds_finished_;
    finished_.notify_all();
  }
  sink_->Close();
  const std::lock_guard lock(mutex_);
  status_.Update(FailedPrecondition("the recorder has closed, since the process is exiting"));
  stopped_ = true;
  finished_.notify_all();
}

bool Worker::CutKillCams(const Orders& orders, bool paused) {
  if (orders.end || orders.stop) {
    cutter_.Finish();
    return false;
  }
  bool more = cutter_.CutSome();
  while (more && orders.close_chunks) more = cutter_.CutSome();
  if (!more && (paused || orders.close_chunks)) cutter_.Flush();
  return more;
}

absl::Status Worker::Perform(Job& job) {
  for (const Track& track : std::exchange(job.tracks, {})) writer_.AddTrack(track);
  Declare(job);
  if (!writer_.last_tick()) sink_->Claim(writer_.header(), writer_.id(), job.step.tick);
  // Starting again with no room would only make a scrap of each window.
  const size_t cap = writer_.dropping() ? options_.memory_bytes / 4 * 3 : options_.memory_bytes;
  const bool shed = writer_.last_tick() && queued_bytes_ + sink_->memory_bytes() > cap;
  if (shed && !writer_.dropping()) {
    warnings_.Add(
        Unavailable("tick {}: windows are being dropped, since {} MiB are waiting already",
                    job.step.tick, options_.memory_bytes >> 20));
  }
  if (cuts_kill_cams_) cutter_.BeforeWrite(job.step);
  absl::Status status = writer_.Write(job.step, shed);
  cutter_.AfterWrite(job.step);
  if (const auto skipped = std::exchange(job.skipped, std::nullopt)) {
    const Tick window_ticks = writer_.header().TicksIn(options_.window_seconds);
    skipped_windows_ += (job.step.tick - skipped->first_tick + window_ticks - 1) / window_ticks;
  }
  dropped_windows_ = writer_.dropped_windows() + skipped_windows_;
  return status.ok() ? Share(/*no_more=*/false) : At(fmt::format("tick {}", job.step.tick), status);
}

void Worker::Declare(Job& job) {
  writer_.SetTags(std::exchange(job.tags, {}));
  for (Sharing& sharing : std::exchange(job.clips, {})) {
    std::erase_if(unshared_,
                  [&](const Sharing& old) { return old.clip.name == sharing.clip.name; });
    unshared_.push_back(std::move(sharing));
  }
}

absl::Status Worker::Share(bool no_more) {
  const std::optional<Tick> now = writer_.last_tick();
  for (auto next = unshared_.begin(); now && next != unshared_.end();) {
    if (next->keeps && next->clip.ticks.to > *now && !no_more) {
      ++next;
      continue;
    }
    auto [clip, keeps] = std::move(*next);
    next = unshared_.erase(next);
    if (!keeps) {
      sink_->Share(clip, {});
      continue;
    }
    REEL_RETURN_IF_ERROR(writer_.CloseChunks());
    auto past = std::make_unique<ChunkQueue>(Clip{.header = writer_.header(), .ticks = clip.ticks});
    history_.Read(writer_.PublicStateTracks(), clip.ticks.from, *past);
    const absl::StatusOr<std::vector<Chunk>> own = EncodeFiltered(std::move(past), keeps);
    if (!own.ok()) warnings_.Add(At("clip " + Quoted(clip.name) + " is not shared", own.status()));
    // With no chunks of its own, it would be taken for a clip of the whole match.
    if (!own.ok() || own->empty()) continue;
    clip.ticks = {own->front().envelope.first_tick, own->back().envelope.last_tick};
    sink_->Share(clip, *own);
  }
  return absl::OkStatus();
}

absl::Status Worker::Complete() {
  if (!writer_.last_tick()) sink_->Claim(writer_.header(), writer_.id(), 0);
  sink_->End(writer_.last_tick(), writer_.unsent_tags());
  owes_end_ = false;
  return absl::OkStatus();
}

}  // namespace reel
