#include "arena/shared/rules.h"

namespace arena {

// Even an absent player's input changes: a respawn turns the aim once, and a client presses jump
// for a dead player. So only other keys count, or an aim that turns on two ticks running.
void UpdateIdleTimers(View<IdleTimer, const Command, const Score> players,
                      Singleton<const Clock> clock) {
  const Tick now = clock->tick;
  for (auto [entity, timer, command, score] : players) {
    Command keys_only = command;
    keys_only.aim = Aim();
    keys_only.lag = {};
    keys_only.jump = false;
    const uint64_t keys = keys_only.Pack();
    const Aim aim = command.aim.value_or(Aim());

    const bool turned = aim != timer.aim;
    const bool turning = turned && timer.turned;
    const bool pressed = keys != timer.keys;
    const bool scored = score.kills != timer.kills;
    if (turning || pressed || scored) timer.last_active = now;
    timer.keys = keys;
    timer.aim = aim;
    timer.turned = turned;
    timer.kills = score.kills;

    const Tick warned = timer.last_active + IdleTimer::kTicksUntilWarning;
    timer.drops = now >= warned ? warned + IdleTimer::kWarningTicks : 0;
  }
}

}  // namespace arena
