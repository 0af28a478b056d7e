#include "recorder/worker.h"

#include <algorithm>
#include <iterator>
#include <random>
#include <utility>

#include "core/match/status.h"
#include "core/match/text.h"
#include "recorder/filtered_clip.h"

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

}  // namespace

Worker::Worker(MatchHeader header, std::unique_ptr<ChunkSink> sink, const RecorderOptions& options)
    : options_(options),
      sink_(std::move(sink)),
      history_(header.TicksIn(options.history_seconds)),
      writer_(std::move(header), options.writer.value_or(RandomWriter()), options.window_seconds,
              [this](const Track& track, Chunk chunk) {
                history_.Add(track, chunk);
                sink_->Write(std::move(chunk));
              }),
      thread_(&Worker::Run, this) {}

Worker::~Worker() {
  Order(&Orders::stop);
  thread_.join();
}

void Worker::Submit(Job& job, bool urgent) {
  const size_t bytes = job.step.bytes();
  {
    const std::lock_guard lock(mutex_);
    // Shedding windows keeps the queue short unless the sink itself blocks, as a dead disk does.
    if (queued_bytes_ > 2 * options_.memory_bytes) {
      status_.Update(ResourceExhausted("the recorder's thread has fallen {} MiB behind the game",
                                       queued_bytes_ >> 20));
    }
    if (!status_.ok()) return;
    queue_.push_back(std::exchange(job, {}));
    if (!spent_.empty()) {
      job = std::move(spent_.back());
      spent_.pop_back();
    }
    queued_bytes_ += bytes;
    orders_.work = orders_.work || urgent;
  }
  if (urgent) ordered_.notify_one();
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
  finished_.wait(lock, [&, round = rounds_begun_] { return rounds_finished_ > round; });
}

void Worker::CatchUp() {
  const size_t limit = std::min(kShortQueueBytes, options_.memory_bytes / 4);
  if (queued_bytes_ <= limit) return;
  Order(&Orders::work);
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [&] { return queued_bytes_ <= limit; });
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
  bool ended = false;
  for (Orders orders; !orders.stop;) {
    std::unique_lock lock(mutex_);
    ordered_.wait_for(lock, kIdle, [&] {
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
    const bool paused = jobs.empty() && !options_.writer;
    if (status.ok() && (paused || orders.close_chunks || orders.stop))
      status = writer_.CloseChunks();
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
}

absl::Status Worker::Perform(Job& job) {
  for (const Track& track : std::exchange(job.tracks, {})) writer_.AddTrack(track);
  Declare(job);
  if (!writer_.last_tick()) sink_->Claim(writer_.header(), writer_.id(), job.step.tick);
  // Starting again with no room would only make a scrap of each window.
  const size_t cap = writer_.dropping() ? options_.memory_bytes / 4 * 3 : options_.memory_bytes;
  const bool shed = writer_.last_tick() && queued_bytes_ + sink_->memory_bytes() > cap;
  absl::Status status = writer_.Write(job.step, shed);
  dropped_windows_ = writer_.dropped_windows();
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
    const absl::StatusOr<std::vector<Chunk>> own =
        EncodeFiltered(history_.Read(writer_.header(), clip.ticks), keeps);
    REEL_RETURN_IF_ERROR(At("clip " + Quoted(clip.name), own.status()));
    // With no chunks of its own, it would be taken for a clip of the whole match.
    if (own->empty()) continue;
    clip.ticks = {own->front().envelope.first_tick, own->back().envelope.last_tick};
    sink_->Share(clip, *own);
  }
  return absl::OkStatus();
}

absl::Status Worker::Complete() {
  if (!writer_.last_tick()) sink_->Claim(writer_.header(), writer_.id(), 0);
  REEL_RETURN_IF_ERROR(writer_.CloseChunks());
  sink_->End(writer_.last_tick(), writer_.unsent_tags());
  owes_end_ = false;
  return absl::OkStatus();
}

}  // namespace reel
