// What an encoder has to say about a frame, worked out before the walk that says it.
#pragma once

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"

#include "core/codec/window/state.h"
#include "reel/frame.h"

namespace reel::codec {

// An entity stated in full: a new one, one whose components have changed, or any in a keyframe.
struct Spawn {
  EntityId id = 0;
  const Entity* entity = nullptr;
  std::optional<Handle> handle;  // If a record, living or not, has this id.
  bool born = false;
};

struct Script {
  std::vector<Handle> ended;
  std::vector<const Entity*> changed;  // By handle, what each has become; null if it is the same.
  std::vector<Handle> woken;           // Those that changed and were not hot.
  std::vector<Spawn> spawns;
  std::vector<Event> events;
};

class ScriptWriter {
 public:
  // Of any frame but a keyframe, only the entities that its last delta touched are looked at.
  Script& Write(const Layout& layout, const State& state, const Frame& frame, bool keyframe);
  // Tells the writer which record a spawn was given.
  void Spawned(EntityId id, Handle handle) { handles_[id] = handle; }

 private:
  void Consider(const Layout& layout, const State& state, EntityId id, const Entity* entity,
                Tick tick);

  Script script_;
  std::vector<Handle> marked_;                     // The places of script_.changed that are set.
  absl::flat_hash_map<EntityId, Handle> handles_;  // Some records may have been reused since.
};

// Which record a spawn is best modelled on: 0 for its own, or else its place in State::recent,
// counted from 1.
uint32_t ChooseLikeness(const Layout& layout, const State& state, Handle handle,
                        const Entity& entity);

bool HasSameParts(const Record& record, const Entity& entity);

}  // namespace reel::codec
