#include "playback/fetcher.h"

#include <utility>

#include "core/codec/clip_reader.h"
#include "core/match/status.h"

namespace reel {
namespace {

// Enough for most kill cams to be decoded whole, which frees their stream at once.
constexpr size_t kAheadBytes = 8 << 20;

}  // namespace

Fetcher::Fetcher(std::unique_ptr<ChunkStream> stream) : stream_(std::move(stream)) {
  thread_ = std::thread([this] {
    absl::Status outcome = Fetch();
    const std::lock_guard lock(mutex_);
    outcome_ = std::move(outcome);
    changed_.notify_all();
    stopped_ = true;
  });
}

Fetcher::~Fetcher() {
  Cancel();
  thread_.join();
}

absl::Status Fetcher::Fetch() {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader, ClipReader::Open(stream_));
  clip_ = reader->clip();
  while (true) {
    Step step;
    const absl::StatusOr<bool> more = reader->Next(step);
    std::unique_lock lock(mutex_);
    if (damage_.size() != reader->damage().size()) damage_ = reader->damage();
    if (!more.ok() || !*more) return more.status();
    bytes_ += step.bytes();
    steps_.push_back(std::move(step));
    changed_.notify_all();
    changed_.wait(lock, [&] { return cancelled_ || bytes_ < kAheadBytes; });
    if (cancelled_) return absl::CancelledError("the player was cancelled");
  }
}

bool Fetcher::Take(Step& step) {
  const std::lock_guard lock(mutex_);
  if (steps_.empty()) return false;
  step = std::move(steps_.front());
  steps_.pop_front();
  bytes_ -= step.bytes();
  changed_.notify_all();
  return true;
}

bool Fetcher::Wait(Duration timeout) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, timeout, [&] { return !steps_.empty() || outcome_.has_value(); });
}

std::optional<absl::Status> Fetcher::outcome() const {
  const std::lock_guard lock(mutex_);
  return steps_.empty() ? outcome_ : std::nullopt;
}

std::vector<std::string> Fetcher::damage() const {
  const std::lock_guard lock(mutex_);
  return damage_;
}

void Fetcher::Cancel() {
  stream_->Cancel();
  const std::lock_guard lock(mutex_);
  cancelled_ = true;
  changed_.notify_all();
}

}  // namespace reel
