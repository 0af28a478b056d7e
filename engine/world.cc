#include "engine/world.h"

#include "engine/system.h"

namespace reel::engine {

Entity World::NewEntity() {
  if (free_.empty()) {
    free_.push_back(generations_.size());
    generations_.push_back(0);
  }
  const uint32_t index = free_.back();
  free_.pop_back();
  return {index, generations_[index]};
}

void World::EndTick() {
  for (const Entity entity : to_destroy_) {
    if (!Alive(entity)) continue;
    for (const auto& [type, pool] : pools_) pool->Erase(entity);
    ++generations_[entity.index];
    free_.push_back(entity.index);
  }
  to_destroy_.clear();
}

void RunTick(std::span<const System> systems, World& world) {
  for (const System& system : systems) system.run(world);
  world.EndTick();
}

}  // namespace reel::engine
