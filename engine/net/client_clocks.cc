#include "engine/net/client_clocks.h"

#include <cmath>
#include <utility>

namespace reel::engine {
namespace {

constexpr double kSlack = 0.25;  // In frames: near enough.
constexpr double kFarOut = 12;   // It would take four seconds to steer this away.
constexpr double kSteering = 0.05;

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
  // One that is early proves that the clock is behind. One that is late may only have sat in a
  // queue.
  offset_ += error > kFarOut ? error : std::max(error, -kFarOut) / 16;
  ping_ = ping;
  newest_ = tick;
  if (starved > 0) buffer_.Grow(0.5 * static_cast<double>(starved));
}

void ClientClocks::Advance(Time now) {
  const double passed = FramesIn(now - std::exchange(now_, now));
  buffer_.Pass(passed);
  delay_.Pass(passed);
  commands_.Advance(now, frame_);
  SteerCommands();

  const double error = Arriving() - delay() - (playhead_ + passed);
  const double most = passed * kSteering;
  // One that is far ahead stands still, since the world never runs backward.
  if (error > -kFarOut)
    playhead_ += passed + (error > kFarOut ? error : std::clamp(error, -most, most));
  if (playhead_ > static_cast<double>(newest_)) delay_.Grow(passed / 2);
}

void ClientClocks::SteerCommands() {
  const double error = CommandTarget() - commands_.position();
  if (std::abs(error) > kFarOut) {
    commands_ = FrameClock(static_cast<Tick>(std::ceil(CommandTarget())));
    frame_ = kFrame;
  } else if (std::abs(error) > kSlack) {
    frame_ = error > 0 ? kShortFrame : kLongFrame;
  } else if ((error > 0) != (frame_ == kShortFrame)) {
    frame_ = kFrame;
  }
}

std::optional<Tick> ClientClocks::TakeCommandFrame() {
  while (commands_.Take()) {
    // A clock that was set back comes to ticks that have had their input.
    if (commands_.tick() > taken_ && commands_.tick() <= newest_ + kInputWindow)
      return taken_ = commands_.tick();
  }
  return std::nullopt;
}

}  // namespace reel::engine
