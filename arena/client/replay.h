// A replay world that follows a player's playhead wherever it goes.
#pragma once

#include <optional>

#include "arena/client/systems.h"
#include "reel/player.h"

namespace arena {

// The player must have a frame. After a jump the world starts afresh, so that no tracer, decal or
// line of the kill feed is left over from another time.
inline World& StepReplay(std::optional<reel::engine::ClientWorld>& replay,
                         const reel::Player& player, const Viewpoint& viewpoint) {
  if (!replay || player.jumped()) replay.emplace(Replicator(), ClientSystems());
  replay->world().singleton<Viewpoint>() = viewpoint;
  replay->Step(player.timeline(), player.tick(), player.events(), player.catching_up());
  return replay->world();
}

}  // namespace arena
