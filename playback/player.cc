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
constexpr double kPrefetchSeconds = 2;   // Of the display's time, decoded before it is needed.
constexpr double kMaxPrefetchSpeed = 4;  // Playing faster than this prefetches no more ticks.
// Above this speed, or when one Advance covers more than these seconds, the game is catching up.
constexpr double kMaxFollowableSpeed = 2;
constexpr double kMaxFollowableSeconds = 0.5;
// Live, the playhead trails the newest tick by the time between deliveries and this much more.
constexpr double kJitterSeconds = 0.2;
constexpr double kLivePrefetchSeconds = 5;  // Enough to tell that it has fallen behind.

// Frame times that are meant to be whole ticks must not add up to just short of one.
double SnapToWholeTick(double tick) {
  const double whole = std::round(tick);
  return std::abs(tick - whole) < 1e-6 ? whole : tick;
}

double TickAt(const StepBuffer::Steps::const_iterator& position) {
  return static_cast<double>(position->step.tick);
}

}  // namespace

class Player::Impl {
 public:
  // `origin` is the arguments of one of StepBuffer's constructors.
  template <class... Origin>
  explicit Impl(std::optional<Build> build, Origin&&... origin)
      : buffer_(std::forward<Origin>(origin)...), build_(std::move(build)) {}

  State Advance(double seconds) {
    events_.clear();
    packets_.clear();
    jumped_ = false;
    catching_up_ = false;
    if (!fatal_error_.ok()) return State::kFailed;

    const double before = tick_;
    const Movement movement = NextMovement(seconds);
    rebuffering_ = live() && movement.waiting && !seek_;
    if (seek_) {
      if (movement.waiting) return frames_ ? State::kBuffering : State::kLoading;
      if (buffer_.steps().empty()) {
        if (!buffer_.forward_status().ok()) return Stop(buffer_.forward_status());
        const std::vector<std::string> damage = buffer_.damage();
        if (!damage.empty()) return Stop(DataLoss("none of the clip can be read: {}", damage[0]));
        return Stop(NotFound("none of the clip's ticks were recorded"));
      }
      fatal_error_ = FinishSeek(movement.tick);
    } else if (movement.tick < tick_ && buffer_.has_packets()) {
      Seek(movement.tick);  // A game's own packets play only forward, from a checkpoint.
      pending_steps_ = movement.steps_left;
      return State::kBuffering;
    } else {
      pending_steps_ = movement.steps_left;
      fatal_error_ = Move(movement.tick);
    }
    status_ = fatal_error_;
    if (!fatal_error_.ok()) return State::kFailed;
    catching_up_ = jumped_ || MovedTooFastFrom(before);

    // The last frame is given as playing, so that a game that stops at kFinished has shown it.
    if (tick_ != before || jumped_ || movement.tick == movement.goal) {
      return paused_ ? State::kPaused : State::kPlaying;
    }
    if (movement.waiting) return State::kBuffering;
    return Stop(movement.goal > tick_ ? buffer_.forward_status() : buffer_.back_status());
  }

  bool Wait(Duration timeout, double seconds) {
    const StepBuffer::Deadline deadline =
        std::chrono::steady_clock::now() + std::min<Duration>(timeout, std::chrono::years(100));
    while (fatal_error_.ok()) {
      const Movement movement = NextMovement(seconds, /*at_least_a_frame=*/true);
      if (!movement.waiting) {
        if (seek_) break;
        const bool has_history = buffer_.FillBack(movement.tick - HistoryTicks(), /*prefetch=*/0);
        if (has_history) break;
      }
      const bool forward = movement.waiting && (seek_ || movement.goal > tick_);
      const bool in_time = forward ? buffer_.WaitForward(deadline) : buffer_.WaitBack(deadline);
      if (!in_time) return false;
    }
    return true;
  }

  void Seek(double tick) {
    if (std::isnan(tick)) return;
    seek_ = {.tick = tick};
    pending_steps_ = 0;
    live_ = false;
  }

  void GoLive() {
    Seek(buffer_.opened() ? static_cast<double>(ticks().to) : 0);
    live_ = true;
    paused_ = false;
    speed_ = 1;
  }

  bool live() const { return live_ && (!buffer_.opened() || follows()); }
  TickRange ticks() const {
    return {buffer_.clip().ticks.from, follows() ? buffer_.edge() : buffer_.clip().ticks.to};
  }

 private:
  friend class Player;

  struct PendingSeek {
    double tick = 0;
    double seconds_before = 0;  // This cannot be converted to ticks until the clip is open.
    bool begun = false;
  };

  // One move of the playhead.
  struct Movement {
    static Movement To(double target) { return {.goal = target, .tick = target}; }

    double goal = 0;       // Where it should go.
    double tick = 0;       // How far towards that the buffer lets it go.
    bool waiting = false;  // It is short of the goal, and more steps are on their way.
    int steps_left = 0;    // Of Player::Step, for the next Advance.
  };

  double Ticks(double seconds) const { return seconds * buffer_.clip().header.tick_rate; }
  double HistoryTicks() const { return std::floor(Ticks(kHistorySeconds)) + 1; }
  double PrefetchTicks() const {
    if (live()) return Ticks(kLivePrefetchSeconds);
    return Ticks(kPrefetchSeconds * std::clamp(std::abs(speed_), 1.0, kMaxPrefetchSpeed));
  }
  double ClipStart() const { return static_cast<double>(buffer_.clip().ticks.from); }

  bool MovedTooFastFrom(double before) const {
    if (tick_ <= before) return false;
    if (!paused_ && speed_ > kMaxFollowableSpeed) return true;
    return tick_ - before > Ticks(kMaxFollowableSeconds);
  }

  bool follows() const { return buffer_.clip().ticks.to == kMaxTick; }
  double DeliveryPeriod() const { return Ticks(buffer_.clip().live_period_seconds.value_or(0)); }
  double LiveDelay() const { return DeliveryPeriod() + Ticks(kJitterSeconds); }
  // By how much a tick trails the edge, beyond the live delay and the delivery that has just come.
  double Lag(double tick) const {
    return static_cast<double>(buffer_.edge()) - tick - LiveDelay() - DeliveryPeriod();
  }

  Movement NextMovement(double seconds, bool at_least_a_frame = false) {
    if (seek_) return SeekMovement();
    if (pending_steps_ != 0) return StepMovement(pending_steps_);
    if (paused_) return Movement::To(tick_);
    const double speed =
        live() ? std::clamp(1 + Lag(tick_) / Ticks(1), 1.0, kMaxFollowableSpeed) : speed_;
    const double goal = SnapToWholeTick(tick_ + (seconds > 0 ? Ticks(seconds) * speed : 0));
    // After running out of steps, it waits for the whole live delay, or it would stutter on every
    // delivery.
    if (rebuffering_ && live()) {
      const double refill_to = tick_ + LiveDelay();
      if (!buffer_.FillForward(refill_to, PrefetchTicks())) {
        return {.goal = refill_to, .tick = tick_, .waiting = true};
      }
    }
    if (at_least_a_frame && goal == tick_) return StepMovement(speed_ > 0 ? 1 : -1);
    return goal >= tick_ ? ForwardMovement(goal) : BackwardMovement(goal);
  }

  double SeekGoal() const {
    const TickRange range = ticks();
    return std::clamp(seek_->tick - Ticks(seek_->seconds_before), static_cast<double>(range.from),
                      static_cast<double>(range.to));
  }

  void BeginSeek() {
    if (live()) {
      seek_->tick = static_cast<double>(buffer_.edge()) - LiveDelay();
      // Before the first frame, the stream that has just been opened leads there anyway.
      if (frames_) buffer_.Refetch(SeekGoal(), HistoryTicks());
      return;
    }
    if (frames_ || SeekGoal() > ClipStart()) buffer_.Seek(SeekGoal(), HistoryTicks());
  }

  Movement SeekMovement() {
    // The goal depends on the clip, so the first step must arrive before the seek proper can begin.
    if (!buffer_.opened()) {
      if (!seek_->begun) buffer_.Seek(/*tick=*/0, /*history=*/0);
      seek_->begun = true;
      const bool ended = buffer_.FillForward(/*tick=*/0, /*prefetch=*/0);
      if (!buffer_.opened()) return {.waiting = !ended};
      seek_->begun = false;
    }
    if (!seek_->begun) {
      seek_->begun = true;
      BeginSeek();
    }
    const double goal = SeekGoal();
    if (!buffer_.FillForward(goal, /*prefetch=*/0)) {
      return {.goal = goal, .tick = goal, .waiting = true};
    }
    // The live match has got further than was known, so seek again.
    if (live() && Lag(goal) > Ticks(kPrefetchSeconds)) {
      BeginSeek();
      return SeekMovement();
    }
    const StepBuffer::Steps& steps = buffer_.steps();
    if (steps.empty()) return Movement::To(goal);
    return {.goal = goal, .tick = std::clamp(goal, TickAt(steps.begin()), TickAt(steps.end() - 1))};
  }

  Movement ForwardMovement(double goal) {
    const bool waiting = !buffer_.FillForward(goal, PrefetchTicks());
    const auto next = buffer_.FirstFrom(goal);
    if (next == buffer_.steps().end()) {
      return {.goal = goal, .tick = TickAt(next - 1), .waiting = waiting};
    }
    const bool in_gap = next->step.after_gap && goal > tick_;
    return Movement::To(in_gap ? TickAt(next) : goal);
  }

  Movement BackwardMovement(double goal) {
    // Going back, a window is of no use until all of it is decoded, so a whole one is prefetched.
    const bool waiting = !buffer_.FillBack(goal, HistoryTicks() + Ticks(kLongestWindowSeconds));
    const double first = std::max(TickAt(buffer_.steps().begin()), ClipStart());
    if (goal < first) return {.goal = goal, .tick = first, .waiting = waiting};
    const auto next = buffer_.FirstFrom(goal);
    const bool in_gap = next->step.after_gap && TickAt(next) > goal;
    return Movement::To(in_gap ? TickAt(next - 1) : goal);
  }

  // Moves by recorded frames, backwards if `frames` is negative.
  Movement StepMovement(int frames) {
    const bool forward = frames > 0;
    const int direction = forward ? 1 : -1;
    double at = tick_;
    for (; frames != 0; frames -= direction) {
      // The next whole tick that way, which may or may not have been recorded.
      const double goal = forward ? std::floor(at) + 1 : std::ceil(at) - 1;
      const Movement movement = forward ? ForwardMovement(goal) : BackwardMovement(goal);
      if (movement.tick != movement.goal) {
        return {.goal = goal,
                .tick = at,
                .waiting = movement.waiting,
                .steps_left = movement.waiting ? frames : 0};
      }
      const auto next = buffer_.FirstFrom(movement.tick);
      if (forward || TickAt(next) == movement.tick) {
        at = TickAt(next);
      } else {
        at = std::max(TickAt(next - 1), ClipStart());
      }
    }
    return Movement::To(at);
  }

  absl::Status FinishSeek(double tick) {
    if (!frames_) {
      const MatchHeader& header = buffer_.clip().header;
      REEL_ASSIGN_OR_RETURN(SchemaTranslator translator, SchemaTranslator::Make(header, build_));
      frames_.emplace(std::move(translator), static_cast<Tick>(HistoryTicks()));
    }
    seek_.reset();
    jumped_ = true;
    tick_ = tick;
    frames_->Clear();
    TakePackets(/*after=*/-1);
    DropPacketsBeforeCheckpoints();
    return frames_->Cover(buffer_, tick, std::ceil(tick) - 1, events_);
  }

  absl::Status Move(double tick) {
    const double before = std::exchange(tick_, tick);
    jumped_ = tick < before;
    if (!jumped_) buffer_.FillBack(tick - HistoryTicks(), /*prefetch=*/0);
    TakePackets(before);
    REEL_RETURN_IF_ERROR(frames_->Cover(buffer_, tick, before, events_));
    if (tick > before) buffer_.TrimFront(tick - HistoryTicks());
    if (tick < before) buffer_.TrimBack(static_cast<double>(frames_->timeline().last_tick()));
    return absl::OkStatus();
  }

  void TakePackets(double after) {
    if (!buffer_.has_packets()) return;
    for (auto position = buffer_.FirstFrom(std::floor(after) + 1);
         position != buffer_.steps().end() && TickAt(position) <= tick_; ++position) {
      for (const Delta& delta : position->step.tracks) {
        packets_.insert(packets_.end(), delta.packets().begin(), delta.packets().end());
      }
    }
  }

  // After a jump, only each track's last checkpoint and what follows it are of use.
  void DropPacketsBeforeCheckpoints() {
    std::map<TrackId, Tick> checkpoints;
    for (const Packet& packet : packets_) {
      if (packet.checkpoint) checkpoints[packet.track] = packet.tick;
    }
    std::erase_if(packets_,
                  [&](const Packet& packet) { return packet.tick < checkpoints[packet.track]; });
  }

  State Stop(absl::Status why) {
    status_ = std::move(why);
    return status_.ok() ? State::kFinished : State::kFailed;
  }

  StepBuffer buffer_;
  std::optional<Build> build_;
  std::optional<FrameBuilder> frames_;  // Made when the first frame arrives.
  absl::Status fatal_error_;            // A failure that no seek can mend.
  absl::Status status_;
  State state_ = State::kLoading;

  double tick_ = 0;
  double speed_ = 1;
  bool paused_ = false;
  bool live_ = false;
  bool rebuffering_ = false;  // Live, and waiting until it has the live delay in hand.
  std::optional<PendingSeek> seek_ = PendingSeek();
  int pending_steps_ = 0;  // Frames that Player::Step has asked for.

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

Player::State Player::Advance(double seconds) {
  impl_->state_ = impl_->Advance(seconds);
  return impl_->state_;
}

bool Player::Wait(Duration timeout, double seconds) { return impl_->Wait(timeout, seconds); }

void Player::Play() {
  impl_->paused_ = false;
  impl_->pending_steps_ = 0;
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
  impl_->pending_steps_ += frames;
}

void Player::Seek(double tick) { impl_->Seek(tick); }
void Player::GoLive() { impl_->GoLive(); }

void Player::JumpTo(const Event& event, double seconds_before) {
  Seek(static_cast<double>(event.tick));
  impl_->seek_->seconds_before = seconds_before > 0 ? seconds_before : 0;
}

const Timeline& Player::timeline() const {
  static const Timeline nothing(0);
  return impl_->frames_ ? impl_->frames_->timeline() : nothing;
}

bool Player::paused() const { return impl_->paused_; }
bool Player::live() const { return impl_->live(); }
double Player::speed() const { return impl_->speed_; }
Player::State Player::state() const { return impl_->state_; }
absl::Status Player::status() const { return impl_->status_; }
std::vector<std::string> Player::damage() const { return impl_->buffer_.damage(); }
const Clip& Player::clip() const { return impl_->buffer_.clip(); }
TickRange Player::ticks() const { return impl_->ticks(); }
Schema Player::schema() const {
  return impl_->build_ ? impl_->build_->schema() : impl_->buffer_.schema();
}
const Compatibility& Player::compatibility() const { return impl_->frames_->compatibility(); }
double Player::tick() const { return impl_->tick_; }
double Player::destination() const { return impl_->seek_ ? impl_->SeekGoal() : tick(); }
const std::vector<Event>& Player::events() const { return impl_->events_; }
const std::vector<Packet>& Player::packets() const { return impl_->packets_; }
bool Player::jumped() const { return impl_->jumped_; }
bool Player::catching_up() const { return impl_->catching_up_; }
void Player::Cancel() { impl_->buffer_.Cancel(); }
bool Player::stopped() const { return impl_->buffer_.stopped(); }

}  // namespace reel
