#include "reel/player.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/codec/merger.h"
#include "core/match/status.h"
#include "playback/binding.h"
#include "playback/fetcher.h"

namespace reel {
namespace {

// Frame times that are meant to be whole ticks must not add up to just short of one.
double Snapped(double tick) {
  const double whole = std::round(tick);
  return std::abs(tick - whole) < 1e-6 ? whole : tick;
}

// Things that happen on a tick, each of which is given to the game once.
template <class T>
struct Passing {
  void Reach(double tick) {
    const auto end = std::ranges::find_if(
        ahead, [&](const T& item) { return static_cast<double>(item.tick) > tick; });
    reached.assign(std::make_move_iterator(ahead.begin()), std::make_move_iterator(end));
    ahead.erase(ahead.begin(), end);
  }

  std::vector<T> ahead;  // In the timeline, but beyond the playhead.
  std::vector<T> reached;
};

}  // namespace

struct Player::Impl {
  Impl(std::unique_ptr<ChunkStream> stream, std::optional<Build> today)
      : fetcher(std::move(stream)), build(std::move(today)) {}

  // Moves one frame from the fetcher to the timeline, if one has come.
  bool Pull() {
    if (!status.ok() || !fetcher.Take(step)) return false;
    status = Push();
    return status.ok();
  }

  absl::Status Push() {
    if (!merger) {
      const MatchHeader& header = fetcher.clip().header;
      REEL_ASSIGN_OR_RETURN(binding, Binding::Make(header, build.value_or(Build(header.schema))));
      merger.emplace(header.schema);
      timeline = Timeline(header.TicksIn(1) + 1);
    }
    REEL_RETURN_IF_ERROR(merger->Apply(step));
    REEL_ASSIGN_OR_RETURN(const Frame* frame, binding->Translate(merger->frame()));
    timeline.Push(*frame, step.after_gap);
    events.ahead.insert(events.ahead.end(), frame->events().begin(), frame->events().end());
    for (Delta& delta : step.tracks)
      std::ranges::move(delta.packets(), std::back_inserter(packets.ahead));
    return absl::OkStatus();
  }

  // Returns whether the timeline reaches the goal.
  bool MoveTo(double goal) {
    while (static_cast<double>(timeline.last_tick()) < goal && Pull()) {
      if (step.after_gap) goal = std::max(goal, static_cast<double>(step.tick));
    }
    tick = std::min(goal, static_cast<double>(timeline.last_tick()));
    events.Reach(tick);
    packets.Reach(tick);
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
  std::optional<Build> build;
  std::optional<Binding> binding;
  std::optional<Merger> merger;
  Timeline timeline{0};
  Step step;
  State state = State::kLoading;
  absl::Status status;
  double tick = 0;
  Passing<Event> events;
  Passing<Packet> packets;
};

Player::Player(std::unique_ptr<ChunkStream> stream, std::optional<Build> build)
    : impl_(std::make_unique<Impl>(std::move(stream), std::move(build))) {}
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
const std::vector<Event>& Player::events() const { return impl_->events.reached; }
const std::vector<Packet>& Player::packets() const { return impl_->packets.reached; }
const Compatibility& Player::compatibility() const { return impl_->binding->compatibility(); }
void Player::Cancel() { impl_->fetcher.Cancel(); }
bool Player::stopped() const { return impl_->fetcher.stopped(); }

}  // namespace reel
