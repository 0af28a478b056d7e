// Casts rays from each player to everything else, a few on each tick, so that what a killer could
// see is known before anyone knows who the killer will be. A ray that was cast after the kill would
// pass through a door that had been shut at the time.
#pragma once

#include <deque>
#include <map>

#include "getter.h"
#include "visibility_log.h"

namespace reel_godot {

class Sight {
 public:
  explicit Sight(VisibilityLog& log) : log_(log) {}

  // `centre` is a Node2D or a Node3D to aim at, or a Vector2 or a Vector3. A ray that hits `node`,
  // or a body inside it, is clear. That may be nil.
  void AddTarget(uint64_t entity, const Variant& node, const Variant& centre);
  // `eye` is a Node2D or a Node3D, and `world` its World2D or World3D. `query` is the
  // PhysicsRayQueryParameters2D or 3D to cast with.
  void AddViewer(uint64_t entity, const Variant& eye, const Variant& world, const Variant& query);
  void Remove(uint64_t entity);

  // A kill cam is cut at once, and the rest of it as it happens, before the next rays can say what
  // has gone out of sight. So this casts all of the viewer's, and gives them more until
  // `last_tick`.
  void NoteKill(uint64_t viewer, int64_t tick, int64_t last_tick);

  void CastRays(int64_t tick, int rays_per_tick);

 private:
  struct Viewer {
    Getter eye;
    Variant space;  // A PhysicsDirectSpaceState2D or 3D.
    Variant query;
  };

  struct Target {
    Variant node;
    Getter centre;
    Variant point;  // In place of the centre, unless it is nil.
  };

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
  static bool IsClear(const Viewer& viewer, const Target& target);

  VisibilityLog& log_;
  std::map<uint64_t, Viewer> viewers_;
  std::map<uint64_t, Target> targets_;
  std::map<uint64_t, int64_t> killers_;  // With the last tick of their kill cam.
  std::deque<uint64_t> new_targets_;
  int spent_ = 0;  // On new targets, since the last batch.
  Cursor killers_to_players_;
  Cursor players_to_players_;
  Cursor killers_to_all_;
  Cursor players_to_all_;
};

}  // namespace reel_godot
