#include "engine/net/client_clocks.h"

#include <cmath>

namespace reel::engine {
namespace {

// An error of up to this many frames is left alone.
constexpr double kClockTolerance = 0.25;
// A clock that is this many frames out jumps, since steering it back would take four seconds.
constexpr double kClockJumpThreshold = 12;
// The fraction by which the playhead may run fast or slow.
constexpr double kMaxSteering = 0.05;

}  // namespace

ClientClocks::ClientClocks(Tick snapshot, Time ping, Time now)
    : now_(now),
      ping_(ping),
      newest_(snapshot),
      offset_(static_cast<double>(snapshot) - FramesIn(now)),
      commands_(static_cast<Tick>(std::ceil(CommandTarget()))),
      playhead_(Arriving() - delay()) {}

void ClientClocks::OnSnapshot(Tick tick, Time ping, int64_t starved, Time now) {
  const double error = static_cast<double>(tick) - FramesIn(now) - offset_;
  // An early snapshot proves that the clock is behind. A late one may only have sat in a queue.
  offset_ += error > kClockJumpThreshold ? error : std::max(error, -kClockJumpThreshold) / 16;
  ping_ = ping;
  newest_ = tick;
  if (starved > 0) buffer_.Grow(0.5 * static_cast<double>(starved));
}

void ClientClocks::Advance(Time now) {
  const double passed = FramesIn(now - now_);
  now_ = now;
  buffer_.Advance(passed);
  delay_.Advance(passed);
  commands_.Advance(now, frame_);
  SteerCommands();

  const double error = Arriving() - delay() - (playhead_ + passed);
  // A playhead that is far ahead stands still, since the world never runs backward.
  if (error > kClockJumpThreshold) {
    playhead_ += passed + error;
  } else if (error > -kClockJumpThreshold) {
    const double max_correction = passed * kMaxSteering;
    playhead_ += passed + std::clamp(error, -max_correction, max_correction);
  }
  if (playhead_ > static_cast<double>(newest_)) delay_.Grow(passed / 2);
}

void ClientClocks::SteerCommands() {
  const double error = CommandTarget() - commands_.position();
  if (std::abs(error) > kClockJumpThreshold) {
    commands_ = FrameClock(static_cast<Tick>(std::ceil(CommandTarget())));
    frame_ = kFrame;
  } else if (std::abs(error) > kClockTolerance) {
    frame_ = error > 0 ? kShortFrame : kLongFrame;
  } else if ((error > 0) != (frame_ == kShortFrame)) {
    frame_ = kFrame;  // The clock has reached its target.
  }
}

std::optional<Tick> ClientClocks::TakeCommandFrame() {
  while (commands_.Take()) {
    const Tick tick = commands_.tick();
    // A clock that was set back comes to ticks that already have their input.
    if (tick <= taken_ || tick > newest_ + kInputWindow) continue;
    taken_ = tick;
    return tick;
  }
  return std::nullopt;
}

}  // namespace reel::engine
