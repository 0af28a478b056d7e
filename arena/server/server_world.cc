#include "arena/server/server_world.h"

#include <utility>

namespace arena {
namespace {

using reel::engine::HashCombine;

// Pending hits are in the checksums so that a change to a weapon is blamed on the weapon's system,
// and not on the one that deals its damage.
uint64_t HashPendingHits(World& world) {
  uint64_t hash = 0;
  for (const Hit& hit : world.singleton<PendingDamage>().hits) {
    for (const int64_t number : {int64_t{hit.points}, hit.freeze, int64_t{hit.push.x},
                                 int64_t{hit.push.y}, int64_t{hit.push.z}}) {
      hash = HashCombine(hash, number);
    }
  }
  return hash;
}

}  // namespace

ServerWorld::ServerWorld(std::span<const System> rules, int threads)
    : checksums_(rules, Replicator(), {{reel::engine::TypeIdOf<PendingDamage>(), HashPendingHits}}),
      workers_(threads) {
  world_.singleton<FrameHistory>().frames = &history_;
  world_.Create(Replica{Standings::kId}, Standings());
  PlaceTurrets(world_);
}

absl::Status ServerWorld::Step(const Lineup& lineup, reel::Delta& delta) {
  const Tick tick = frame_.tick() + 1;
  SyncPlayers(lineup, tick);
  world_.singleton<Clock>().tick = tick;
  checksums_.BeginTick(world_);
  for (const auto& [id, player] : lineup) {
    const Command command = Command::Unpack(player.input);
    world_.Put(avatars_.at(id), command);
    world_.Put(avatars_.at(id), command.lag);
  }
  workers_.RunTick(checksums_.systems(), world_);

  Replicator().Capture(world_, frame_, delta);
  delta.events() = std::exchange(world_.singleton<Events>(), {});
  checksums_.EndTick(world_);
  absl::Status status = frame_.Apply(tick, delta);
  history_.Push(frame_);
  return status;
}

void ServerWorld::SyncPlayers(const Lineup& lineup, Tick tick) {
  for (const auto& [id, entity] : avatars_) {
    if (!lineup.contains(id)) world_.Destroy(entity);
  }
  world_.EndTick();
  std::erase_if(avatars_, [&](const auto& avatar) { return !lineup.contains(avatar.first); });
  for (const auto& [id, player] : lineup) {
    if (avatars_.contains(id)) continue;
    Body body;
    Aim aim;
    Health health;
    Spawn(player.identity, id, body, aim, health);
    avatars_[id] = world_.Create(Replica{id}, player.identity, body, aim, health, Abilities(),
                                 Score(), HitboxHistory(), IdleTimer{.last_active = tick});
  }
}

std::vector<EntityId> ServerWorld::IdlePlayers() {
  std::vector<EntityId> idle;
  for (auto [entity, timer, replica] : world_.view<const IdleTimer, const Replica>()) {
    if (timer.drops != 0 && frame_.tick() >= timer.drops) idle.push_back(replica.id);
  }
  return idle;
}

}  // namespace arena
