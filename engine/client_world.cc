#include "reel/client_world.h"

#include <cmath>

namespace reel::engine {

void ClientWorld::Step(const Timeline& timeline, double tick) {
  bridge_.Apply(timeline.At(tick).frame(), world_);
  world_.singleton<Events>() = timeline.Events(last_tick_.value_or(std::floor(tick) - 1), tick);
  last_tick_ = tick;
  Playhead& playhead = world_.singleton<Playhead>();
  playhead = {&timeline, tick};
  RunTick(systems_, world_);
  playhead.timeline = nullptr;
}

}  // namespace reel::engine
