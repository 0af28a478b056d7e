// How a frame differs from the codec's state. An encoder works this out before it codes the frame.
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
  std::optional<Handle> handle;  // Set if a record, alive or retired, has this id.
  bool born = false;             // Whether the entity begins on this tick.
};

struct FrameDiff {
  std::vector<Handle> ended;
  std::vector<const Entity*> changed;  // By handle, what each has become; null if it is the same.
  std::vector<Handle> woken;           // Those that changed and were not hot.
  std::vector<Spawn> spawns;
  std::vector<Event> events;
};

class FrameDiffer {
 public:
  // The result lasts until the next call. Unless the frame is a keyframe, only the entities that
  // its last delta touched are compared.
  FrameDiff& Diff(const Layout& layout, const State& state, const Frame& frame, bool keyframe);
  // Call it for each spawn, once the frame has been coded and the spawn has a record.
  void SetHandle(EntityId id, Handle handle) { handles_[id] = handle; }

 private:
  void DiffEntity(const Layout& layout, const State& state, EntityId id, const Entity* entity,
                  Tick tick);

  FrameDiff diff_;
  std::vector<Handle> changed_handles_;            // The entries of diff_.changed that are set.
  absl::flat_hash_map<EntityId, Handle> handles_;  // Some records may have been reused since.
};

// Chooses the record that best predicts a spawn. Gives 0 for the spawn's own record, or else a
// position in State::recent_spawns, counted from 1.
uint32_t ChooseReference(const Layout& layout, const State& state, Handle handle,
                         const Entity& entity);

bool HasSameParts(const Record& record, const Entity& entity);

}  // namespace reel::codec
