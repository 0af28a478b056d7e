#include "engine/client_world.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace reel::engine {

void ClientWorld::Step(const Timeline& timeline, double tick) {
  const double since = last_tick_.value_or(std::floor(tick) - 1);
  Step(timeline, tick, timeline.Events(since, tick), /*catching_up=*/false);
}

void ClientWorld::Step(const Timeline& timeline, double tick, Events events, bool catching_up) {
  replicator_.Apply(timeline.At(tick).frame(), world_);
  world_.singleton<Events>() = std::move(events);
  // A playhead can run past the last frame, and the events of those that come late are still due.
  last_tick_ = std::min(tick, static_cast<double>(timeline.last_tick()));
  Playhead& playhead = world_.singleton<Playhead>();
  playhead = {&timeline, tick, catching_up};
  world_.singleton<Budget>().Renew();
  RunTick(systems_, world_);
  playhead.timeline = nullptr;
}

}  // namespace reel::engine
