#include "playback/fetcher.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"

namespace reel {
namespace {

// Enough for most kill cams to be decoded whole, which frees their stream at once.
constexpr size_t kAheadBytes = 8 << 20;
// Going back replays from a checkpoint, so this bounds the work of any one frame.
constexpr size_t kStepsPerCheckpoint = 32;
constexpr size_t kBytesPerEntity = 32;  // In a checkpoint, which shares the entities themselves.

}  // namespace

Fetcher::Fetcher() : thread_(&Fetcher::Run, this) {}

Fetcher::~Fetcher() {
  Cancel();
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Fetcher::Start(std::unique_ptr<ChunkStream> stream, std::optional<double> keep_from,
                    double horizon) {
  Cancel();
  const std::lock_guard lock(mutex_);
  wanted_ = std::move(stream);
  keep_from_ = keep_from;
  horizon_ = horizon;
  queue_.clear();
  bytes_ = 0;
  outcome_.reset();
  changed_.notify_all();
}

void Fetcher::SetHorizon(double tick) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(horizon_, tick) < tick) changed_.notify_all();
}

void Fetcher::Cancel() {
  const std::lock_guard lock(mutex_);
  if (wanted_ == nullptr) return;
  std::exchange(wanted_, nullptr)->Cancel();
  outcome_ = absl::CancelledError("the player was cancelled");
  changed_.notify_all();
}

void Fetcher::Run() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closing_ || wanted_ != nullptr; });
    if (closing_) return;
    std::shared_ptr<ChunkStream> stream = wanted_;
    const std::optional<double> keep_from = keep_from_;
    busy_ = true;
    lock.unlock();
    absl::Status outcome = Fetch(stream, keep_from);
    lock.lock();
    NoteDamage();
    if (stream == wanted_) {
      outcome_ = std::move(outcome);
      wanted_ = nullptr;
    }
    changed_.notify_all();
    lock.unlock();
    if (reader_ != nullptr) reader_->Close();
    stream.reset();  // Here and unlocked, since ending a call can block.
    lock.lock();
    busy_ = false;
  }
}

absl::Status Fetcher::Fetch(const std::shared_ptr<ChunkStream>& stream,
                            std::optional<double> keep_from) {
  if (reader_ == nullptr) {
    REEL_ASSIGN_OR_RETURN(reader_, ClipReader::Open(stream));
    clip_ = reader_->clip();
  } else {
    REEL_RETURN_IF_ERROR(reader_->Reopen(stream));
  }
  edge_ = std::max(edge(), reader_->clip().recorded.to);
  if (keep_from) reader_->IncludeRunUp();
  Merger merger(reader_->header().schema);
  Step step;
  REEL_ASSIGN_OR_RETURN(bool more, reader_->Next(step));
  if (!more) return absl::OkStatus();
  REEL_RETURN_IF_ERROR(merger.Apply(step));

  // The run-up goes through two steps that are used over and over, so it costs only its decoding.
  Step next;
  bool holds_next = false;
  while (keep_from && static_cast<double>(step.tick) < *keep_from && !HasPackets(step)) {
    REEL_ASSIGN_OR_RETURN(more, reader_->Next(next));
    holds_next = more && static_cast<double>(next.tick) > *keep_from;
    if (!more || holds_next) break;
    std::swap(step, next);
    REEL_RETURN_IF_ERROR(merger.Apply(step));
  }

  // Each is given a copy, which is just its size and takes fewer allocations than growing it did.
  for (size_t count = 0;
       Deliver(stream, step, count % kStepsPerCheckpoint == 0 ? &merger : nullptr) && more;
       ++count) {
    if (std::exchange(holds_next, false)) {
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
  Fetched fetched{.bytes = sizeof(Fetched) + step.bytes()};
  fetched.step = std::move(step);
  if (checkpoint != nullptr) {
    fetched.checkpoint = std::make_unique<Merger>(*checkpoint);
    fetched.bytes += kBytesPerEntity * checkpoint->frame().entities().size();
  }
  std::unique_lock lock(mutex_);
  if (stream != wanted_) return false;
  NoteDamage();
  bytes_ += fetched.bytes;
  queue_.push_back(std::move(fetched));
  changed_.notify_all();
  changed_.wait(lock,
                [&] { return stream != wanted_ || (bytes_ < kAheadBytes && tick < horizon_); });
  return stream == wanted_;
}

// The same damage is met each time that its window is.
void Fetcher::NoteDamage() {
  for (; reader_ != nullptr && damage_noted_ < reader_->damage().size(); ++damage_noted_) {
    const std::string& what = reader_->damage()[damage_noted_];
    if (std::ranges::count(damage_, what) == 0) damage_.push_back(what);
  }
}

std::optional<Fetched> Fetcher::Take() {
  const std::lock_guard lock(mutex_);
  if (queue_.empty()) return std::nullopt;
  Fetched fetched = std::move(queue_.front());
  queue_.pop_front();
  if (std::exchange(bytes_, bytes_ - fetched.bytes) >= kAheadBytes) changed_.notify_all();
  return fetched;
}

bool Fetcher::Wait(std::chrono::steady_clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  return changed_.wait_until(lock, deadline,
                             [&] { return !queue_.empty() || outcome_.has_value(); });
}

std::optional<absl::Status> Fetcher::outcome() const {
  const std::lock_guard lock(mutex_);
  return queue_.empty() ? outcome_ : std::nullopt;
}

std::vector<std::string> Fetcher::damage() const {
  const std::lock_guard lock(mutex_);
  return damage_;
}

bool Fetcher::stopped() const {
  const std::lock_guard lock(mutex_);
  return !busy_ && wanted_ == nullptr;
}

}  // namespace reel
