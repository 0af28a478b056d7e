// The systems by which Arena is played.
#pragma once

#include "arena/server/state.h"

namespace arena {

// Brings the dead back at their base, once they have had time for a kill cam.
void RespawnPlayers(View<Respawn, Health, Body, Aim, const Identity> players, Singleton<Dice> dice);

void MovePlayers(View<Body, Aim, const Command, const Health> players);

// Queues damage and does not deal it, so two players can kill each other on one tick.
void FireRifles(
    View<Rifle, const Command, const Identity, const Body, const Aim, const Health> players,
    Singleton<PendingDamage> pending, Events& events);

// Applies the hits that weapons queued this tick, so that damage has one call site.
void ResolveDamage(View<Health, Score, Respawn, const Identity> players,
                   Singleton<PendingDamage> pending, Events& events);

}  // namespace arena
