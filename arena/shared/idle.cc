#include <utility>

#include "arena/shared/rules.h"

namespace arena {

// A game moves an absent player's input too: a respawn turns the aim once, and a client presses
// jump for the dead. So it takes a change of keys, or an aim that turns on two ticks running.
void WatchPresence(View<Presence, const Command, const Score> players,
                   Singleton<const Clock> clock) {
  const Tick now = clock->tick;
  for (auto [entity, presence, command, score] : players) {
    Command keys = command;
    keys.aim = Aim();
    keys.lag = {};
    keys.jump = false;
    const Aim aim = command.aim.value_or(Aim());
    const bool turned = std::exchange(presence.aim, aim) != aim;
    const bool turning = std::exchange(presence.turned, turned) && turned;
    const bool pressed = std::exchange(presence.keys, keys.Pack()) != keys.Pack();
    const bool scored = std::exchange(presence.kills, score.kills) != score.kills;
    if (turning || pressed || scored) presence.active = now;
    const Tick warned = presence.active + Presence::kPatience;
    presence.drops = now >= warned ? warned + Presence::kNotice : 0;
  }
}

}  // namespace arena
