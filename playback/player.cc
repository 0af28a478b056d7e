#include "reel/player.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "core/base/status.h"
#include "playback/frame_builder.h"
#include "reel/limits.h"

namespace reel {
namespace {

constexpr double kHistorySeconds = 1;
constexpr double kSpareSeconds = 2;  // Of the display's time, decoded before it is needed.
// Beyond either, the game is catching up.
constexpr double kFastestFollowed = 2;
constexpr double kLongestStrideSeconds = 0.5;
// Live, the playhead trails the newest tick by the time between deliveries and this much more.
constexpr double kJitterSeconds = 0.2;
constexpr double kLiveSpareSeconds = 5;  // Enough to tell that it has fallen behind.

// Frame times that are meant to be whole ticks must not add up to just short of one.
double Snapped(double tick) {
  const double whole = std::round(tick);
  return std::abs(tick - whole) < 1e-6 ? whole : tick;
}

double TickAt(const Strip::Steps::const_iterator& place) {
  return static_cast<double>(place->step.tick);
}

}  // namespace

class Player::Impl {
 public:
  template <class... Where>
  explicit Impl(std::optional<Build> build, Where&&... where)
      : strip_(std::forward<Where>(where)...), build_(std::move(build)) {}

  State Advance(double seconds) {
    events_.clear();
    packets_.clear();
    jumped_ = catching_up_ = false;
    if (!broken_.ok()) return State::kFailed;
    const double before = tick_;
    const Leg leg = NextLeg(seconds);
    filling_ = live() && leg.held && !seek_;
    if (seek_) {
      if (leg.held) return projector_ ? State::kBuffering : State::kLoading;
      if (strip_.steps().empty())
        return Ended(strip_.forward_status().ok()
                         ? NotFound("none of the clip's ticks were recorded")
                         : strip_.forward_status());
      broken_ = Land(leg.tick);
    } else if (leg.tick < tick_ && strip_.has_packets()) {
      Seek(leg.tick);  // A game's own packets play only forward, from a checkpoint.
      steps_ = leg.steps_left;
      return State::kBuffering;
    } else {
      steps_ = leg.steps_left;
      broken_ = Move(leg.tick);
    }
    status_ = broken_;
    if (!broken_.ok()) return State::kFailed;
    catching_up_ = jumped_ || (tick_ > before && ((!paused_ && speed_ > kFastestFollowed) ||
                                                  tick_ - before > Ticks(kLongestStrideSeconds)));
    // The last frame is given as playing, so that a game that stops at kFinished has shown it.
    if (tick_ != before || jumped_ || leg.tick == leg.goal)
      return paused_ ? State::kPaused : State::kPlaying;
    if (leg.held) return State::kBuffering;
    return Ended(leg.goal > tick_ ? strip_.forward_status() : strip_.back_status());
  }

  bool Wait(Duration timeout, double seconds) {
    const Strip::Deadline deadline =
        std::chrono::steady_clock::now() + std::min<Duration>(timeout, std::chrono::years(100));
    while (broken_.ok()) {
      const Leg leg = NextLeg(seconds, /*at_least_a_frame=*/true);
      if (!leg.held && (seek_ || strip_.ReachBack(leg.tick - History(), 0))) break;
      const bool forward = leg.held && (seek_ || leg.goal > tick_);
      if (!(forward ? strip_.WaitForward(deadline) : strip_.WaitBack(deadline))) return false;
    }
    return true;
  }

  void Seek(double tick) {
    if (std::isnan(tick)) return;
    seek_ = {.tick = tick};
    steps_ = 0;
    live_ = false;
  }

  void GoLive() {
    Seek(strip_.opened() ? static_cast<double>(ticks().to) : 0);
    live_ = true;
    paused_ = false;
    speed_ = 1;
  }

  bool live() const { return live_ && (!strip_.opened() || follows()); }
  TickRange ticks() const {
    return {strip_.clip().ticks.from, follows() ? strip_.edge() : strip_.clip().ticks.to};
  }

 private:
  friend class Player;

  struct Seeking {
    double tick = 0;
    double seconds_before = 0;  // Which cannot be counted in ticks until the clip is open.
    bool begun = false;
  };

  // Where the playhead is to go, and how far toward that the strip lets it.
  struct Leg {
    double goal;
    double tick;
    bool held;  // More is coming.
    int steps_left = 0;
  };

  double Ticks(double seconds) const { return seconds * strip_.clip().header.tick_rate; }
  double History() const { return std::floor(Ticks(kHistorySeconds)) + 1; }
  double Spare() const {
    return Ticks(live() ? kLiveSpareSeconds
                        : kSpareSeconds * std::clamp(std::abs(speed_), 1.0, 4.0));
  }

  bool follows() const { return strip_.clip().ticks.to == kMaxTick; }
  double Period() const { return Ticks(strip_.clip().live_period_seconds.value_or(0)); }
  double Cushion() const { return Period() + Ticks(kJitterSeconds); }
  // By how much a tick trails the edge, beyond the cushion and the delivery that has just come.
  double Lag(double tick) const {
    return static_cast<double>(strip_.edge()) - tick - Cushion() - Period();
  }

  Leg NextLeg(double seconds, bool at_least_a_frame = false) {
    if (seek_) return SeekLeg();
    if (steps_ != 0) return StepLeg(steps_);
    if (paused_) return {tick_, tick_, false};
    const double speed =
        live() ? std::clamp(1 + Lag(tick_) / Ticks(1), 1.0, kFastestFollowed) : speed_;
    const double goal = Snapped(tick_ + (seconds > 0 ? Ticks(seconds) * speed : 0));
    // Having run dry, it waits for a whole cushion, or it would stutter on every delivery.
    if (filling_ && live() && !strip_.ReachForward(tick_ + Cushion(), Spare()))
      return {tick_ + Cushion(), tick_, true};
    if (at_least_a_frame && goal == tick_) return StepLeg(speed_ > 0 ? 1 : -1);
    return goal >= tick_ ? ForwardLeg(goal) : BackLeg(goal);
  }

  double SeekGoal() const {
    const TickRange range = ticks();
    return std::clamp(seek_->tick - Ticks(seek_->seconds_before), static_cast<double>(range.from),
                      static_cast<double>(range.to));
  }

  void BeginSeek() {
    if (live()) {
      seek_->tick = static_cast<double>(strip_.edge()) - Cushion();
      if (projector_) return strip_.Refetch(SeekGoal(), History());
      return;  // What it has only just asked for leads there.
    }
    if (projector_ || SeekGoal() > static_cast<double>(ticks().from))
      strip_.Seek(SeekGoal(), History());
  }

  Leg SeekLeg() {
    if (!strip_.opened()) {
      if (!std::exchange(seek_->begun, true)) strip_.Seek(0, 0);
      const bool ended = strip_.ReachForward(0, 0);
      if (!strip_.opened()) return {0, 0, !ended};
      seek_->begun = false;
    }
    if (!std::exchange(seek_->begun, true)) BeginSeek();
    const double goal = SeekGoal();
    if (!strip_.ReachForward(goal, 0)) return {goal, goal, true};
    // The edge was further on than was known.
    if (live() && Lag(goal) > Ticks(kSpareSeconds)) {
      BeginSeek();
      return SeekLeg();
    }
    const Strip::Steps& steps = strip_.steps();
    return {goal,
            steps.empty() ? goal : std::clamp(goal, TickAt(steps.begin()), TickAt(steps.end() - 1)),
            false};
  }

  Leg ForwardLeg(double goal) {
    const bool held = !strip_.ReachForward(goal, Spare());
    const auto next = strip_.FirstFrom(goal);
    if (next == strip_.steps().end()) return {goal, TickAt(next - 1), held};
    return next->step.after_gap && goal > tick_ ? Leg{TickAt(next), TickAt(next), false}
                                                : Leg{goal, goal, false};
  }

  Leg BackLeg(double goal) {
    // No step of a window can be had until all of it is decoded, so one is kept in hand.
    const bool held = !strip_.ReachBack(goal, History() + Ticks(kLongestWindowSeconds));
    const double first =
        std::max(TickAt(strip_.steps().begin()), static_cast<double>(strip_.clip().ticks.from));
    if (goal < first) return {goal, first, held};
    const auto next = strip_.FirstFrom(goal);
    return next->step.after_gap && TickAt(next) > goal
               ? Leg{TickAt(next - 1), TickAt(next - 1), false}
               : Leg{goal, goal, false};
  }

  Leg StepLeg(int frames) {
    double at = tick_;
    for (; frames != 0; frames += frames > 0 ? -1 : 1) {
      // The next whole tick that way, which may or may not have been recorded.
      const double goal = frames > 0 ? std::floor(at) + 1 : std::ceil(at) - 1;
      const Leg leg = frames > 0 ? ForwardLeg(goal) : BackLeg(goal);
      if (leg.tick != leg.goal) return {goal, at, leg.held, leg.held ? frames : 0};
      const auto next = strip_.FirstFrom(leg.tick);
      at = frames > 0 || TickAt(next) == leg.tick
               ? TickAt(next)
               : std::max(TickAt(next - 1), static_cast<double>(strip_.clip().ticks.from));
    }
    return {at, at, false};
  }

  absl::Status Land(double tick) {
    if (!projector_) {
      const MatchHeader& header = strip_.clip().header;
      REEL_ASSIGN_OR_RETURN(Binding binding,
                            Binding::Make(header, build_.value_or(Build(header.schema))));
      projector_.emplace(std::move(binding), static_cast<Tick>(History()));
    }
    seek_.reset();
    jumped_ = true;
    tick_ = tick;
    projector_->Clear();
    TakePackets(-1);
    // Only each track's last checkpoint and what follows it are of use.
    std::map<TrackId, Tick> checkpoints;
    for (const Packet& packet : packets_) {
      if (packet.checkpoint) checkpoints[packet.track] = packet.tick;
    }
    std::erase_if(packets_,
                  [&](const Packet& packet) { return packet.tick < checkpoints[packet.track]; });
    return projector_->Cover(strip_, tick, std::ceil(tick) - 1, events_);
  }

  absl::Status Move(double tick) {
    const double before = std::exchange(tick_, tick);
    jumped_ = tick < before;
    if (!jumped_) strip_.ReachBack(tick - History(), 0);
    TakePackets(before);
    REEL_RETURN_IF_ERROR(projector_->Cover(strip_, tick, before, events_));
    if (tick > before) strip_.CutFront(tick - History());
    if (tick < before) strip_.CutBack(static_cast<double>(projector_->timeline().last_tick()));
    return absl::OkStatus();
  }

  void TakePackets(double after) {
    if (!strip_.has_packets()) return;
    for (auto place = strip_.FirstFrom(std::floor(after) + 1);
         place != strip_.steps().end() && TickAt(place) <= tick_; ++place) {
      for (const Delta& delta : place->step.tracks)
        packets_.insert(packets_.end(), delta.packets().begin(), delta.packets().end());
    }
  }

  State Ended(absl::Status why) {
    status_ = std::move(why);
    return status_.ok() ? State::kFinished : State::kFailed;
  }

  Strip strip_;
  std::optional<Build> build_;
  std::optional<Projector> projector_;
  absl::Status broken_;  // A failure that no seek can mend.
  absl::Status status_;
  State state_ = State::kLoading;

  double tick_ = 0;
  double speed_ = 1;
  bool paused_ = false;
  bool live_ = false;
  bool filling_ = false;  // Live, and waiting for its cushion.
  std::optional<Seeking> seek_ = Seeking();
  int steps_ = 0;

  std::vector<Event> events_;
  std::vector<Packet> packets_;
  bool jumped_ = false;
  bool catching_up_ = false;
};

Player::Player(Source& source, ReadRequest range, std::optional<Build> build)
    : impl_(std::make_unique<Impl>(std::move(build), source, std::move(range))) {}
Player::Player(std::unique_ptr<ChunkStream> stream, std::optional<Build> build)
    : impl_(std::make_unique<Impl>(std::move(build), std::move(stream))) {}
Player::Player(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Player::Player(Player&&) noexcept = default;
Player& Player::operator=(Player&&) noexcept = default;
Player::~Player() = default;

Player Player::Spectate(Source& source, const SpectateRequest& request,
                        std::optional<Build> build) {
  Player player(std::make_unique<Impl>(std::move(build), source, request));
  player.GoLive();
  return player;
}

Player::State Player::Advance(double seconds) { return impl_->state_ = impl_->Advance(seconds); }
bool Player::Wait(Duration timeout, double seconds) { return impl_->Wait(timeout, seconds); }

void Player::Play() {
  impl_->paused_ = false;
  impl_->steps_ = 0;
}

void Player::Pause() {
  impl_->paused_ = true;
  impl_->live_ = false;
}

void Player::SetSpeed(double speed) {
  if (std::isnan(speed)) return;
  impl_->live_ = false;
  impl_->speed_ = std::copysign(std::clamp(std::abs(speed), kSlowest, kFastest), speed);
}

void Player::Step(int frames) {
  Pause();
  impl_->steps_ += frames;
}

void Player::Seek(double tick) { impl_->Seek(tick); }
void Player::GoLive() { impl_->GoLive(); }

void Player::JumpTo(const Event& event, double seconds_before) {
  Seek(static_cast<double>(event.tick));
  impl_->seek_->seconds_before = seconds_before > 0 ? seconds_before : 0;
}

const Timeline& Player::timeline() const {
  static const Timeline nothing(0);
  return impl_->projector_ ? impl_->projector_->timeline() : nothing;
}

bool Player::paused() const { return impl_->paused_; }
bool Player::live() const { return impl_->live(); }
double Player::speed() const { return impl_->speed_; }
Player::State Player::state() const { return impl_->state_; }
absl::Status Player::status() const { return impl_->status_; }
std::vector<std::string> Player::damage() const { return impl_->strip_.damage(); }
const Clip& Player::clip() const { return impl_->strip_.clip(); }
TickRange Player::ticks() const { return impl_->ticks(); }
const Compatibility& Player::compatibility() const { return impl_->projector_->compatibility(); }
double Player::tick() const { return impl_->tick_; }
double Player::destination() const { return impl_->seek_ ? impl_->SeekGoal() : tick(); }
const std::vector<Event>& Player::events() const { return impl_->events_; }
const std::vector<Packet>& Player::packets() const { return impl_->packets_; }
bool Player::jumped() const { return impl_->jumped_; }
bool Player::catching_up() const { return impl_->catching_up_; }
void Player::Cancel() { impl_->strip_.Cancel(); }
bool Player::stopped() const { return impl_->strip_.stopped(); }

}  // namespace reel
