#include "engine/replicator.h"

#include "xxhash.h"

namespace reel::engine {

EntityId IdOf(World& world, Entity entity) {
  const Replica* replica = world.Find<Replica>(entity);
  return replica != nullptr ? replica->id : EntityId{entity.generation} << 32 | entity.index;
}

uint64_t HashCombine(uint64_t hash, uint64_t word) {
  const uint64_t product = (hash + word + 1) * 0x9E3779B97F4A7C15;
  return product ^ (product >> 29);
}

uint64_t HashCombine(uint64_t hash, std::string_view text) {
  return XXH3_64bits_withSeed(text.data(), text.size(), hash);
}

std::vector<std::pair<TypeId, const AnyReplication*>> Replicator::replications() const {
  std::vector<std::pair<TypeId, const AnyReplication*>> all;
  all.reserve(ids_.size());
  for (const auto& [type, id] : ids_) all.emplace_back(type, components_[id].get());
  return all;
}

void Replicator::Capture(World& world, const Frame& last, Delta& delta) const {
  std::vector<std::vector<EntityId>> owners(components_.size());
  for (ComponentId id = 0; id < components_.size(); ++id) {
    components_[id]->Capture(world, last, delta, owners[id]);
    std::ranges::sort(owners[id]);
  }
  for (const auto& [id, entity] : last.entities()) {
    const auto has = [id = id](const std::vector<EntityId>& ids) {
      return std::ranges::binary_search(ids, id);
    };
    if (std::ranges::none_of(owners, has)) {
      delta.Remove(id);
      continue;
    }
    for (const Component& component : entity->components) {
      if (!has(owners[component.id])) delta.Drop(id, component.id);
    }
  }
}

void Replicator::Apply(const Frame& frame, World& world) const {
  Replicas& replicas = world.singleton<Replicas>();
  const Differences differences = Compare(replicas.frame, frame);
  for (const EntityId id : differences.ended) {
    const Entity entity = replicas.entities.extract(id).mapped();
    world.Destroy(entity);
  }
  world.EndTick();
  for (const EntityId id : differences.appeared) replicas.entities[id] = world.Create(Replica{id});
  for (const auto* ids : {&differences.appeared, &differences.changed}) {
    for (const EntityId id : *ids) {
      const Entity entity = replicas.entities[id];
      if (!world.Alive(entity)) continue;  // A system has destroyed it ahead of the server.
      for (const auto& component : components_) component->Apply(*frame.Find(id), world, entity);
    }
  }
  replicas.frame = frame;
}

}  // namespace reel::engine
