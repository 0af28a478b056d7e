// A client's world: a list of systems, fed by a timeline. Live play and a replay are two of these
// with the same list, and no system can tell which it is in.
//
//   ClientWorld live(replicator, systems), replay(replicator, systems);
//   live.Step(network_timeline, now);
//   replay.Step(player.timeline(), player.tick(), player.events(), player.catching_up());
//
// It belongs to one thread at a time. The replicator and the systems must outlive it.
#pragma once

#include <optional>
#include <span>

#include "engine/budget.h"
#include "engine/replicator.h"
#include "engine/system.h"
#include "reel/timeline.h"

namespace reel::engine {

// The singleton that is a client world's clock.
struct Playhead {
  const Timeline* timeline = nullptr;  // Null except while systems run.
  double tick = 0;
  bool catching_up = false;  // Time is passing too fast for sounds and effects to be followed.
};

class ClientWorld {
 public:
  ClientWorld(const Replicator& replicator, std::span<const System> systems)
      : replicator_(replicator), systems_(systems) {}

  // Applies the frame at `tick`, and runs the systems with the events since the last step. The
  // timeline must not be empty.
  void Step(const Timeline& timeline, double tick);
  // The same with the events given, for a playhead that can outrun its timeline's span, or jump.
  void Step(const Timeline& timeline, double tick, Events events, bool catching_up);

  World& world() { return world_; }

 private:
  const Replicator& replicator_;
  std::span<const System> systems_;
  World world_;
  std::optional<double> last_tick_;
};

}  // namespace reel::engine
