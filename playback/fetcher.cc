#include "playback/fetcher.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/port/process.h"

namespace reel {
namespace {

// Enough for most kill cams to be decoded whole, which frees their stream at once.
constexpr size_t kMaxQueuedBytes = 8 << 20;
// Going back replays from a checkpoint, so this bounds the work of any one frame.
constexpr size_t kStepsPerCheckpoint = 32;
constexpr size_t kBytesPerEntity = 32;  // In a checkpoint, which shares the entities themselves.

}  // namespace

Fetcher::Fetcher(std::shared_ptr<SchemaRegistry> registry)
    : registry_(std::move(registry)), thread_(&Fetcher::Run, this) {}

Fetcher::~Fetcher() {
  Cancel();
  {
    const MutexLock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Fetcher::Start(std::unique_ptr<ChunkStream> stream, std::optional<double> keep_from,
                    double horizon) {
  Cancel();
  const MutexLock lock(mutex_);
  stream_ = std::move(stream);
  keep_from_ = keep_from;
  horizon_ = horizon;
  queue_.clear();
  bytes_ = 0;
  outcome_.reset();
  changed_.notify_all();
}

void Fetcher::SetHorizon(double tick) {
  const MutexLock lock(mutex_);
  if (tick > horizon_) changed_.notify_all();
  horizon_ = tick;
}

void Fetcher::Cancel() {
  const MutexLock lock(mutex_);
  if (stream_ == nullptr) return;
  stream_->Cancel();
  stream_ = nullptr;
  outcome_ = absl::CancelledError("the player was cancelled");
  changed_.notify_all();
}

void Fetcher::Run() {
  NameThisThread("reel-player");
  MakeThisThreadWaitItsTurn();
  MutexLock lock(mutex_);
  while (true) {
    while (!closing_ && stream_ == nullptr) changed_.wait(lock);
    if (closing_) return;
    std::shared_ptr<ChunkStream> stream = stream_;
    const std::optional<double> keep_from = keep_from_;
    busy_ = true;
    lock.unlock();
    absl::Status outcome = Fetch(stream, keep_from);
    lock.lock();
    NoteDamage();
    if (stream == stream_) {
      outcome_ = std::move(outcome);
      stream_ = nullptr;
    }
    changed_.notify_all();
    lock.unlock();
    if (reader_ != nullptr) reader_->Close();
    stream.reset();  // Ending a call can block, so it is done on this thread, with no lock held.
    lock.lock();
    busy_ = false;
  }
}

absl::Status Fetcher::OpenReader(const std::shared_ptr<ChunkStream>& stream) {
  if (reader_ == nullptr) {
    REEL_ASSIGN_OR_RETURN(reader_, ClipReader::Open(stream, registry_));
    clip_ = reader_->clip();
  } else {
    REEL_RETURN_IF_ERROR(reader_->Reopen(stream));
  }
  edge_ = std::max(edge(), reader_->clip().recorded.to);
  return absl::OkStatus();
}

absl::Status Fetcher::Fetch(const std::shared_ptr<ChunkStream>& stream,
                            std::optional<double> keep_from) {
  REEL_RETURN_IF_ERROR(OpenReader(stream));
  if (keep_from) reader_->IncludeRunUp();
  Merger merger(reader_->header().schema);
  Step step;
  REEL_ASSIGN_OR_RETURN(bool more, reader_->Next(step));
  if (!more) return absl::OkStatus();
  REEL_RETURN_IF_ERROR(merger.Apply(step));

  // Skip to `keep_from`. The same two steps are used over and over, so this costs only the
  // decoding.
  Step next;
  bool holds_next = false;
  while (keep_from && static_cast<double>(step.tick) < *keep_from && !HasPackets(step)) {
    REEL_ASSIGN_OR_RETURN(more, reader_->Next(next));
    holds_next = more && static_cast<double>(next.tick) > *keep_from;
    if (!more || holds_next) break;
    std::swap(step, next);
    REEL_RETURN_IF_ERROR(merger.Apply(step));
  }

  for (size_t count = 0;; ++count) {
    const Merger* checkpoint = count % kStepsPerCheckpoint == 0 ? &merger : nullptr;
    // The step is copied, not moved. A copy has no spare capacity, and takes fewer allocations than
    // growing a new step would.
    const bool still_wanted = Deliver(stream, step, checkpoint);
    if (!still_wanted || !more) break;
    if (holds_next) {
      holds_next = false;
      std::swap(step, next);
    } else {
      REEL_ASSIGN_OR_RETURN(more, reader_->Next(step));
      if (!more) break;
    }
    REEL_RETURN_IF_ERROR(merger.Apply(step));
  }
  return absl::OkStatus();
}

bool Fetcher::Deliver(const std::shared_ptr<ChunkStream>& stream, Step step,
                      const Merger* checkpoint) {
  const auto tick = static_cast<double>(step.tick);
  edge_ = std::max(edge(), step.tick);
  DecodedStep decoded{.bytes = sizeof(DecodedStep) + step.bytes()};
  decoded.step = std::move(step);
  if (checkpoint != nullptr) {
    decoded.checkpoint = std::make_unique<Merger>(*checkpoint);
    decoded.bytes += kBytesPerEntity * checkpoint->frame().entities().size();
  }
  MutexLock lock(mutex_);
  if (stream != stream_) return false;
  NoteDamage();
  bytes_ += decoded.bytes;
  queue_.push_back(std::move(decoded));
  changed_.notify_all();
  while (stream == stream_ && (bytes_ >= kMaxQueuedBytes || tick >= horizon_)) changed_.wait(lock);
  return stream == stream_;
}

// A damaged window is reported each time that it is read, so duplicates are left out.
void Fetcher::NoteDamage() {
  for (; reader_ != nullptr && damage_noted_ < reader_->damage().size(); ++damage_noted_) {
    const std::string& what = reader_->damage()[damage_noted_];
    if (std::ranges::count(damage_, what) == 0) damage_.push_back(what);
  }
}

std::optional<DecodedStep> Fetcher::Take() {
  const MutexLock lock(mutex_);
  if (queue_.empty()) return std::nullopt;
  DecodedStep decoded = std::move(queue_.front());
  queue_.pop_front();
  const bool was_full = bytes_ >= kMaxQueuedBytes;
  bytes_ -= decoded.bytes;
  if (was_full) changed_.notify_all();
  return decoded;
}

bool Fetcher::Wait(std::chrono::steady_clock::time_point deadline) {
  MutexLock lock(mutex_);
  return changed_.wait_until(lock, deadline, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return !queue_.empty() || outcome_.has_value();
  });
}

std::optional<absl::Status> Fetcher::outcome() const {
  const MutexLock lock(mutex_);
  return queue_.empty() ? outcome_ : std::nullopt;
}

std::vector<std::string> Fetcher::damage() const {
  const MutexLock lock(mutex_);
  return damage_;
}

bool Fetcher::stopped() const {
  const MutexLock lock(mutex_);
  return !busy_ && stream_ == nullptr;
}

}  // namespace reel
