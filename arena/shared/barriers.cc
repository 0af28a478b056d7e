#include <cmath>

#include "arena/shared/rules.h"

namespace arena {

void RaiseBarriers(Shooters players, View<const Barrier> barriers, Singleton<const Clock> clock,
                   Spawner<Barrier, Body, Replica> spawner) {
  constexpr float kAhead = 2.5F;
  const Tick now = clock->tick;
  for (auto [entity, barrier] : barriers) {
    if (now >= barrier.raised + Barrier::kTicks) spawner.Destroy(entity);
  }
  for (auto [entity, command, abilities, identity, replica, body, aim, health] : players) {
    if (!health.can_act(now) || !command.barrier || now < abilities.barrier) continue;
    abilities.barrier = now + Abilities::kBarrierCooldown;
    const glm::vec3 ahead = Direction(aim.yaw, 0);
    spawner.Create({.raised = now, .faces_x = std::abs(ahead.x) > std::abs(ahead.y)},
                   {body.position + Units(ahead * kAhead)}, {BarrierId(replica.id, now)});
  }
}

void AddBarriersToLevel(View<const Barrier, const Body> barriers, Singleton<Level> level) {
  level->barriers.clear();
  for (auto [entity, barrier, body] : barriers) level->barriers.push_back(BoxOf(barrier, body));
}

}  // namespace arena
