#include "sight.h"

#include <algorithm>
#include <cmath>

namespace reel_godot {
namespace {

// A ray stops this far short, or it would hit the floor that its target stands on.
constexpr float kShortfallMetres = 0.05F;
constexpr float kShortfallPixels = 1;

// A projectile may be gone before its turn comes, so new targets may go over the budget.
constexpr int kNewTargetBudgets = 2;

Variant PositionOf(const Variant& place) {
  static const Name global_position("global_position");
  return place.type() == GDEXTENSION_VARIANT_TYPE_OBJECT ? place.Get(global_position) : place;
}

template <class Vector>
Variant ShortOf(const Variant& from, const Variant& to, float shortfall) {
  const auto& start = from.payload<Vector>();
  Vector end = to.payload<Vector>();
  float squared = 0;
  for (size_t axis = 0; axis < end.size(); ++axis) {
    squared += (end[axis] - start[axis]) * (end[axis] - start[axis]);
  }
  const float share = std::min(0.5F, shortfall / std::sqrt(squared));
  for (size_t axis = 0; axis < end.size(); ++axis) end[axis] -= (end[axis] - start[axis]) * share;
  return {to.type(), &end};
}

bool IsClear(Sight::Viewer& viewer, const Sight::Target& target) {
  static const Name from_property("from");
  static const Name to_property("to");
  static const Name direct_space_state("direct_space_state");
  static const Name intersect_ray("intersect_ray");
  static const Name collider_key("collider");
  static const Name is_ancestor_of("is_ancestor_of");

  const Variant from = PositionOf(viewer.eye);
  const Variant to = PositionOf(target.centre);
  if (from.is_nil() || from.type() != to.type()) return false;
  const bool is_2d = from.type() == GDEXTENSION_VARIANT_TYPE_VECTOR2;
  viewer.query.Set(from_property, from);
  viewer.query.Set(to_property, is_2d ? ShortOf<Vector2>(from, to, kShortfallPixels)
                                      : ShortOf<Vector3>(from, to, kShortfallMetres));

  const Variant hit = viewer.world.Get(direct_space_state).Call(intersect_ray, viewer.query);
  if (hit.type() != GDEXTENSION_VARIANT_TYPE_DICTIONARY) return false;
  if (!hit.ToBool()) return true;
  const Variant collider = hit.Get(collider_key);
  if (!collider.ToBool() || target.node.is_nil()) return false;
  if (godot.instance_id(&collider) == godot.instance_id(&target.node)) return true;
  return target.node.Call(is_ancestor_of, collider).ToBool();
}

// The key after this one, or the first key if there is none.
uint64_t NextKey(const auto& map, uint64_t key) {
  const auto next = map.upper_bound(key);
  return (next != map.end() ? next : map.begin())->first;
}

}  // namespace

void Sight::AddTarget(uint64_t entity, Target target) {
  targets_[entity] = std::move(target);
  new_targets_.push_back(entity);
}

void Sight::AddViewer(uint64_t entity, Viewer viewer) { viewers_[entity] = std::move(viewer); }

void Sight::Remove(uint64_t entity) {
  viewers_.erase(entity);
  targets_.erase(entity);
  favoured_.erase(entity);
}

void Sight::CastRays(int64_t tick, int budget) {
  std::erase_if(favoured_, [tick](const auto& entry) { return entry.second < tick; });
  int left = budget - CastAtNewTargets(tick, budget * kNewTargetBudgets);
  left = std::max(left, budget / 2);
  // Where the other players are is the secret that matters most.
  left -= CastInTurn(among_players_, viewers_, viewers_, tick, left / 2);
  left -= CastInTurn(among_favoured_, favoured_, targets_, tick, left / 2);
  CastInTurn(among_all_, viewers_, targets_, tick, left);
}

int Sight::CastAtNewTargets(int64_t tick, int budget) {
  int cast = 0;
  // The newest go first. If there are too many, the oldest wait for their turn like any other.
  while (!new_targets_.empty() && cast < budget) {
    for (const auto& [viewer, unused] : viewers_) Cast(viewer, new_targets_.back(), tick);
    cast += static_cast<int>(viewers_.size());
    new_targets_.pop_back();
  }
  while (std::ssize(new_targets_) > budget) new_targets_.pop_front();
  return cast;
}

int Sight::CastInTurn(Cursor& cursor, const auto& viewers, const auto& targets, int64_t tick,
                      int budget) {
  const auto rays = static_cast<int>(std::min<size_t>(budget, viewers.size() * targets.size()));
  for (int ray = 0; ray < rays; ++ray) {
    const uint64_t last_target = cursor.target;
    cursor.target = NextKey(targets, last_target);
    if (cursor.target <= last_target || !viewers.contains(cursor.viewer)) {
      cursor.viewer = NextKey(viewers, cursor.viewer);
    }
    Cast(cursor.viewer, cursor.target, tick);
  }
  return rays;
}

void Sight::Cast(uint64_t viewer, uint64_t target, int64_t tick) {
  const auto from = viewers_.find(viewer);
  const auto to = targets_.find(target);
  if (viewer == target || from == viewers_.end() || to == targets_.end()) return;
  log_.NoteRay(viewer, target, IsClear(from->second, to->second), tick);
}

}  // namespace reel_godot
