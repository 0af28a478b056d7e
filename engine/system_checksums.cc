#include "engine/system_checksums.h"

namespace reel::engine {
namespace {

uint64_t HashEvents(World& world) {
  uint64_t hash = 0;
  for (const Event& event : world.singleton<Events>()) {
    hash = HashCombine(hash, event.type);
    hash = HashCombine(hash, event.actor);
    hash = HashCombine(hash, event.target);
  }
  return hash;
}

}  // namespace

SystemChecksums::SystemChecksums(std::span<const System> systems, const Replicator& replicator,
                                 const std::map<TypeId, Hasher>& extra_hashers)
    : systems_(systems.begin(), systems.end()), values_{{kOutside}} {
  watched_[TypeIdOf<Events>()] = {HashEvents};
  for (const auto& [type, hasher] : extra_hashers) watched_[type] = {hasher};
  for (const auto& [type, replication] : replicator.replications()) {
    watched_[type] = {std::bind_front(&AnyReplication::Hash, replication)};
  }
  for (auto& [type, watched] : watched_) all_types_.push_back(&watched);

  for (System& system : systems_) {
    std::vector<WatchedType*> written;
    for (const auto& [type, writes] : system.access) {
      if (writes && watched_.contains(type)) written.push_back(&watched_.at(type));
    }
    system.run = [this, run = system.run, written, index = values_.size()](World& world) {
      run(world);
      values_[index].value = Rehash(written, world);
    };
    values_.push_back({system.name});
  }
}

uint16_t SystemChecksums::Rehash(std::span<WatchedType* const> types, World& world) {
  uint64_t change = 0;
  for (WatchedType* type : types) {
    const uint64_t hash = type->hasher(world);
    change += hash - type->last_hash;
    type->last_hash = hash;
  }
  return change == 0 ? 0 : 1 + change % UINT16_MAX;
}

}  // namespace reel::engine
