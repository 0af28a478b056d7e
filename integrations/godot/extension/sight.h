// Casts rays from each player to everything else, a few on each tick, so that what a killer could
// see is known before anyone knows who the killer will be. A ray that was cast after the kill would
// pass through a door that had been shut at the time.
#pragma once

#include <deque>
#include <map>

#include "variant.h"
#include "visibility_log.h"

namespace reel_godot {

class Sight {
 public:
  struct Viewer {
    Variant eye;    // A Node2D or a Node3D.
    Variant world;  // Its World2D or World3D.
    Variant query;  // A PhysicsRayQueryParameters2D or 3D, with the mask and the exclusions.
  };

  struct Target {
    Variant node;    // A ray that hits it, or a body inside it, is clear. It may be nil.
    Variant centre;  // A Node2D or a Node3D to aim at, or a Vector2 or a Vector3.
  };

  explicit Sight(VisibilityLog& log) : log_(log) {}

  void AddTarget(uint64_t entity, Target target);
  void AddViewer(uint64_t entity, Viewer viewer);
  void Remove(uint64_t entity);

  // The rest of a kill cam is sent as it happens, so until then its viewer gets more of the rays.
  void Favour(uint64_t viewer, int64_t until_tick) { favoured_[viewer] = until_tick; }

  void CastRays(int64_t tick, int budget);

 private:
  // Goes round all the pairs of a viewer and a target.
  struct Cursor {
    uint64_t viewer = 0;
    uint64_t target = 0;
  };

  // These return how many rays they cast.
  int CastAtNewTargets(int64_t tick, int budget);
  int CastInTurn(Cursor& cursor, const auto& viewers, const auto& targets, int64_t tick,
                 int budget);

  void Cast(uint64_t viewer, uint64_t target, int64_t tick);

  VisibilityLog& log_;
  std::map<uint64_t, Viewer> viewers_;
  std::map<uint64_t, Target> targets_;
  std::map<uint64_t, int64_t> favoured_;
  std::deque<uint64_t> new_targets_;
  Cursor among_players_;
  Cursor among_favoured_;
  Cursor among_all_;
};

}  // namespace reel_godot
