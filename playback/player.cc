#include "reel/player.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/codec/merger.h"
#include "core/match/status.h"
#include "playback/fetcher.h"

namespace reel {
namespace {

// Frame times that are meant to be whole ticks must not add up to just short of one.
double Snapped(double tick) {
  const double whole = std::round(tick);
  return std::abs(tick - whole) < 1e-6 ? whole : tick;
}

}  // namespace

struct Player::Impl {
  explicit Impl(std::unique_ptr<ChunkStream> stream) : fetcher(std::move(stream)) {}

  // Moves one frame from the fetcher to the timeline, if one has come.
  bool Pull() {
    if (!status.ok() || !fetcher.Take(step)) return false;
    if (!merger) {
      const MatchHeader& header = fetcher.clip().header;
      merger.emplace(header.schema);
      timeline = Timeline(header.TicksIn(1) + 1);
    }
    status = merger->Apply(step);
    if (!status.ok()) return false;
    timeline.Push(merger->frame(), step.after_gap);
    ahead.insert(ahead.end(), merger->frame().events().begin(), merger->frame().events().end());
    return true;
  }

  // Returns whether the timeline reaches the goal.
  bool MoveTo(double goal) {
    while (static_cast<double>(timeline.last_tick()) < goal && Pull()) {
      if (step.after_gap) goal = std::max(goal, static_cast<double>(step.tick));
    }
    tick = std::min(goal, static_cast<double>(timeline.last_tick()));
    const auto end = std::ranges::find_if(
        ahead, [&](const Event& event) { return static_cast<double>(event.tick) > tick; });
    reached.assign(std::make_move_iterator(ahead.begin()), std::make_move_iterator(end));
    ahead.erase(ahead.begin(), end);
    return tick == goal;
  }

  // What it means that there is nothing more to play just now.
  State Starved() {
    const std::optional<absl::Status> outcome = status.ok() ? fetcher.outcome() : status;
    if (!outcome) return timeline.empty() ? State::kLoading : State::kBuffering;
    status = *outcome;
    if (status.ok() && timeline.empty())
      status = NotFound("none of the clip's ticks were recorded");
    return status.ok() ? State::kFinished : State::kFailed;
  }

  Fetcher fetcher;
  std::optional<Merger> merger;
  Timeline timeline{0};
  Step step;
  State state = State::kLoading;
  absl::Status status;
  double tick = 0;
  std::vector<Event> ahead;  // In the timeline, but beyond the playhead.
  std::vector<Event> reached;
};

Player::Player(std::unique_ptr<ChunkStream> stream)
    : impl_(std::make_unique<Impl>(std::move(stream))) {}
Player::~Player() = default;

Player::State Player::Advance(double seconds) {
  Impl& self = *impl_;
  const double before = self.tick;
  bool moved = false;
  if (has_frame()) {
    const double ticks = seconds > 0 ? seconds * clip().header.tick_rate : 0;
    moved = self.MoveTo(Snapped(self.tick + ticks)) || self.tick > before;
  } else if (self.Pull()) {
    moved = self.MoveTo(static_cast<double>(self.timeline.first_tick()));
  }
  // The last frame is given as playing, so that a game that stops at kFinished has shown it.
  return self.state = moved ? State::kPlaying : self.Starved();
}

bool Player::Wait(Duration timeout) { return !impl_->status.ok() || impl_->fetcher.Wait(timeout); }
Player::State Player::state() const { return impl_->state; }
absl::Status Player::status() const { return impl_->status; }
std::vector<std::string> Player::damage() const { return impl_->fetcher.damage(); }
const Timeline& Player::timeline() const { return impl_->timeline; }
const Clip& Player::clip() const { return impl_->fetcher.clip(); }
double Player::tick() const { return impl_->tick; }
const std::vector<Event>& Player::events() const { return impl_->reached; }
void Player::Cancel() { impl_->fetcher.Cancel(); }
bool Player::stopped() const { return impl_->fetcher.stopped(); }

}  // namespace reel
