#include "arena/server/server_world.h"

#include <utility>

namespace arena {
namespace {

using reel::engine::Mixed;

// So that a weapon that has changed is blamed, and not the system that deals its damage.
uint64_t DigestOfHits(World& world) {
  uint64_t digest = 0;
  for (const Hit& hit : world.singleton<PendingDamage>().hits) {
    for (const int64_t number : {int64_t{hit.points}, hit.freeze, int64_t{hit.push.x},
                                 int64_t{hit.push.y}, int64_t{hit.push.z}})
      digest = Mixed(digest, number);
  }
  return digest;
}

}  // namespace

Referee::Referee(std::span<const System> rules, int threads)
    : audit_(rules, Bridge(), {{reel::engine::TypeIdOf<PendingDamage>(), DigestOfHits}}),
      workers_(threads) {
  world_.singleton<Past>().frames = &past_;
  world_.Create(Replica{Standings::kId}, Standings());
  PlaceTurrets(world_);
}

absl::Status Referee::Step(const Lineup& lineup, reel::Delta& delta) {
  const Tick tick = frame_.tick() + 1;
  Seat(lineup, tick);
  world_.singleton<Clock>().tick = tick;
  audit_.Begin(world_);
  for (const auto& [id, player] : lineup) {
    const Command command = Command::Unpack(player.input);
    world_.Put(avatars_.at(id), command);
    world_.Put(avatars_.at(id), command.lag);
  }
  workers_.RunTick(audit_.systems(), world_);

  Bridge().Capture(world_, frame_, delta);
  delta.events() = std::exchange(world_.singleton<Events>(), {});
  audit_.End(world_);
  absl::Status status = frame_.Apply(tick, delta);
  past_.Push(frame_);
  return status;
}

void Referee::Seat(const Lineup& lineup, Tick tick) {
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
                                 Score(), Footprints(), Presence{.active = tick});
  }
}

std::vector<EntityId> Referee::Absentees() {
  std::vector<EntityId> absent;
  for (auto [entity, presence, replica] : world_.view<const Presence, const Replica>()) {
    if (presence.drops != 0 && frame_.tick() >= presence.drops) absent.push_back(replica.id);
  }
  return absent;
}

}  // namespace arena
