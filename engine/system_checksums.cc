#include "engine/system_checksums.h"

#include <utility>

namespace reel::engine {
namespace {

uint64_t DigestOfEvents(World& world) {
  uint64_t digest = 0;
  for (const Event& event : world.singleton<Events>()) {
    for (const std::string* text : {&event.type, &event.actor, &event.target})
      digest = Mixed(digest, *text);
  }
  return digest;
}

}  // namespace

Audit::Audit(std::span<const System> systems, const Bridge& bridge,
             const std::map<TypeId, Digest>& more)
    : systems_(systems.begin(), systems.end()), marks_{{kOutside}} {
  watched_[TypeIdOf<Events>()] = {DigestOfEvents};
  for (const auto& [type, digest] : more) watched_[type] = {digest};
  for (const auto& [type, replication] : bridge.replications())
    watched_[type] = {std::bind_front(&AnyReplication::Digest, replication)};
  for (auto& [type, watched] : watched_) all_.push_back(&watched);

  for (System& system : systems_) {
    std::vector<Watched*> written;
    for (const auto& [type, writes] : system.access) {
      if (writes && watched_.contains(type)) written.push_back(&watched_.at(type));
    }
    system.run = [this, run = system.run, written, place = marks_.size()](World& world) {
      run(world);
      marks_[place].value = Refresh(written, world);
    };
    marks_.push_back({system.name});
  }
}

uint16_t Audit::Refresh(std::span<Watched* const> watched, World& world) {
  uint64_t change = 0;
  for (Watched* one : watched) {
    const uint64_t now = one->digest(world);
    change += now - std::exchange(one->last, now);
  }
  return change == 0 ? 0 : 1 + change % UINT16_MAX;
}

}  // namespace reel::engine
