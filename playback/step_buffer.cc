#include "playback/step_buffer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "reel/limits.h"

namespace reel {
namespace {

constexpr size_t kStripBytes = 16 << 20;
constexpr double kWholeWindow = 0;  // As the tick to keep from.
constexpr double kNoHorizon = std::numeric_limits<double>::infinity();

double TickOf(const Fetched& fetched) { return static_cast<double>(fetched.step.tick); }

}  // namespace

Strip::Strip(Source& source, ReadRequest range) : source_(&source), range_(std::move(range)) {
  Begin();
}

Strip::Strip(Source& source, const SpectateRequest& request)
    : source_(&source),
      range_{.match = request.match, .follow = true, .timeout = request.timeout},
      spectating_(true) {
  Begin();
}

Strip::Strip(std::unique_ptr<ChunkStream> stream) : ahead_from_(0) {
  ahead_.Start(std::move(stream), std::nullopt, kNoHorizon);
}

void Strip::Begin() {
  ahead_from_ = 0;
  at_end_ = false;
  ahead_.Start(
      spectating_ ? source_->Spectate({range_.match, range_.timeout}) : source_->Read(range_),
      kWholeWindow, 0);
}

Strip::Steps::const_iterator Strip::FirstFrom(double tick) const {
  return std::ranges::lower_bound(steps_, tick, {}, TickOf);
}

std::unique_ptr<ChunkStream> Strip::Read(Tick from, std::optional<Tick> to) const {
  ReadRequest request = range_;
  request.from = from;
  request.to = to.value_or(clip().ticks.to);
  return source_->Read(request);
}

void Strip::FetchAhead(Tick from, double history, double horizon) {
  ahead_from_ = from;
  at_end_ = false;
  forward_status_ = absl::OkStatus();
  ahead_.Start(Read(from, std::nullopt), static_cast<double>(from) - history, horizon);
}

// It goes as far as the strip's first step, to learn whether ticks were lost just before that.
void Strip::FetchBehind(Tick from) {
  if (!behind_) behind_.emplace();
  behind_from_ = from;
  earlier_.clear();
  behind_->Start(Read(from, steps_.front().step.tick), kWholeWindow, kNoHorizon);
}

Tick Strip::Earlier(Tick tick) const {
  return std::max(clip().ticks.from,
                  tick - std::max<Tick>(1, clip().header.TicksIn(kShortestWindowSeconds)));
}

void Strip::Seek(double tick, double history) {
  if (source_ == nullptr) return;
  if (!opened()) return at_end_ ? Begin() : void();
  const bool near = !steps_.empty() && tick >= TickOf(steps_.front()) &&
                    tick <= TickOf(steps_.back()) + clip().header.tick_rate;
  if (!near || has_packets_ || !forward_status_.ok() || !back_status_.ok()) Refetch(tick, history);
}

void Strip::Refetch(double tick, double history) {
  if (source_ == nullptr) return;
  // First, so that it need not wait for the rest.
  FetchAhead(static_cast<Tick>(tick), history, tick);
  steps_.clear();
  bytes_ = 0;
  behind_from_.reset();
  at_start_ = false;
  back_status_ = absl::OkStatus();
}

bool Strip::ReachForward(double tick, double spare) {
  const auto reaches = [&] { return !steps_.empty() && TickOf(steps_.back()) >= tick; };
  if (!ahead_from_ && TickOf(steps_.back()) < tick + spare)
    FetchAhead(steps_.back().step.tick, 0, tick + spare);
  if (source_ != nullptr) ahead_.SetHorizon(tick + spare);
  while (!reaches() && !at_end_) {
    std::optional<Fetched> fetched = ahead_.Take();
    if (!fetched) {
      const std::optional<absl::Status> outcome = ahead_.outcome();
      if (!outcome) return false;
      at_end_ = true;
      forward_status_ = *outcome;
      if (outcome->ok() && source_ != nullptr && opened() && steps_.empty() &&
          *ahead_from_ > clip().ticks.from)
        FetchAhead(Earlier(*ahead_from_), 0, tick);
      continue;
    }
    if (!steps_.empty() && fetched->step.tick <= steps_.back().step.tick) continue;
    if (!clip_) {
      clip_ = ahead_.clip();
      if (spectating_) clip_->ticks.from = clip_->recorded.from;
    }
    has_packets_ = has_packets_ || HasPackets(fetched->step);
    bytes_ += steps_.emplace_back(*std::move(fetched)).bytes;
  }
  return true;
}

bool Strip::ReachBack(double tick, double spare) {
  const auto reaches = [&](double wanted) {
    const Tick first = steps_.front().step.tick;
    return source_ == nullptr || at_start_ || first <= clip().ticks.from ||
           static_cast<double>(first) <= wanted;
  };
  while (behind_from_ || !reaches(tick - spare)) {
    if (!behind_from_) FetchBehind(steps_.front().step.tick - 1);
    while (std::optional<Fetched> fetched = behind_->Take())
      earlier_.push_back(*std::move(fetched));
    const std::optional<absl::Status> outcome = behind_->outcome();
    if (!outcome) break;
    back_status_ = *outcome;
    JoinBehind();
  }
  return reaches(tick);
}

void Strip::JoinBehind() {
  const Tick from = *std::exchange(behind_from_, std::nullopt);
  Step& first = steps_.front().step;
  if (!back_status_.ok() || earlier_.empty() || earlier_.front().step.tick >= first.tick) {
    at_start_ = !back_status_.ok() || from <= clip().ticks.from;
    if (!at_start_) FetchBehind(Earlier(from));
    return;
  }
  first.after_gap = earlier_.back().step.tick != first.tick || earlier_.back().step.after_gap;
  if (earlier_.back().step.tick == first.tick) earlier_.pop_back();
  for (; !earlier_.empty(); earlier_.pop_back())
    bytes_ += steps_.emplace_front(std::move(earlier_.back())).bytes;
}

void Strip::CutFront(double tick) {
  while (bytes_ > kStripBytes) {
    const auto next = std::find_if(steps_.begin() + 1, steps_.end(),
                                   [](const Fetched& one) { return one.checkpoint != nullptr; });
    if (next == steps_.end() || TickOf(*next) > tick) return;
    for (auto count = next - steps_.begin(); count > 0; --count, steps_.pop_front())
      bytes_ -= steps_.front().bytes;
    behind_from_.reset();
    at_start_ = false;
  }
}

void Strip::CutBack(double tick) {
  while (source_ != nullptr && bytes_ > kStripBytes && steps_.size() > 1 &&
         TickOf(steps_[steps_.size() - 2]) >= tick) {
    bytes_ -= steps_.back().bytes;
    steps_.pop_back();
    ahead_from_.reset();
    at_end_ = false;
  }
}

std::vector<std::string> Strip::damage() const {
  std::vector<std::string> all = ahead_.damage();
  for (std::string& what : behind_ ? behind_->damage() : std::vector<std::string>()) {
    if (std::ranges::count(all, what) == 0) all.push_back(std::move(what));
  }
  return all;
}

void Strip::Cancel() {
  source_ = nullptr;
  ahead_from_ = ahead_from_.value_or(0);
  behind_from_.reset();
  ahead_.Cancel();
  if (behind_) behind_->Cancel();
}

bool Strip::stopped() const { return ahead_.stopped() && (!behind_ || behind_->stopped()); }

}  // namespace reel
