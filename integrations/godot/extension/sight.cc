#include "sight.h"

#include <algorithm>
#include <cmath>

namespace reel_godot {
namespace {

// A ray stops this far short, or it would hit the floor that its target stands on.
constexpr float kShortfallMetres = 0.05F;
constexpr float kShortfallPixels = 1;

// Rays cost less in a batch, since the first ones bring the physics into the cache.
constexpr int kTicksPerBatch = 4;

constexpr int kMaxRaysAtAKill = 128;

template <class Vector>
Variant ShortOf(const Variant& from, const Variant& to, float shortfall) {
  const auto& start = from.payload<Vector>();
  Vector end = to.payload<Vector>();
  const float share = std::min(0.5F, shortfall / std::sqrt(SquaredDistance(start, end)));
  for (size_t axis = 0; axis < end.size(); ++axis) end[axis] -= (end[axis] - start[axis]) * share;
  return {to.type(), &end};
}

// The key after this one, or the first key if there is none.
uint64_t NextKey(const auto& map, uint64_t key) {
  const auto next = map.upper_bound(key);
  return (next != map.end() ? next : map.begin())->first;
}

}  // namespace

void Sight::AddTarget(uint64_t entity, const Variant& node, const Variant& centre) {
  const bool is_node = centre.type() == GDEXTENSION_VARIANT_TYPE_OBJECT;
  targets_.insert_or_assign(
      entity, Target{node, Getter(centre, "global_position"), is_node ? Variant() : centre});
  new_targets_.push_back(entity);
}

void Sight::AddViewer(uint64_t entity, const Variant& eye, const Variant& world,
                      const Variant& query) {
  const Variant space = world.Get(Name("direct_space_state"));
  viewers_.insert_or_assign(entity, Viewer{Getter(eye, "global_position"), space, query});
}

void Sight::Remove(uint64_t entity) {
  viewers_.erase(entity);
  targets_.erase(entity);
  killers_.erase(entity);
}

void Sight::CastRays(int64_t tick, int rays_per_tick) {
  const int budget = rays_per_tick * kTicksPerBatch;
  if (!new_targets_.empty()) spent_ += CastAtNewTargets(tick, budget);
  if (tick % kTicksPerBatch != 0) return;

  std::erase_if(killers_, [tick](const auto& entry) { return entry.second < tick; });
  int left = std::max(budget - std::exchange(spent_, 0), budget / 2);
  // Where the other players are is the secret that matters most.
  left -= CastInTurn(killers_to_players_, killers_, viewers_, tick, left / 2);
  left -= CastInTurn(players_to_players_, viewers_, viewers_, tick, left / 2);
  left -= CastInTurn(killers_to_all_, killers_, targets_, tick, left / 2);
  CastInTurn(players_to_all_, viewers_, targets_, tick, left);
}

void Sight::NoteKill(uint64_t viewer, int64_t tick, int64_t last_tick) {
  killers_[viewer] = last_tick;
  const std::map<uint64_t, int64_t> killer = {{viewer, last_tick}};
  Cursor cursor;
  CastInTurn(cursor, killer, viewers_, tick, kMaxRaysAtAKill);
  CastInTurn(cursor, killer, targets_, tick, kMaxRaysAtAKill);
}

int Sight::CastAtNewTargets(int64_t tick, int budget) {
  int cast = 0;
  // A projectile may be gone before its turn comes, so it is tested at once. If there are too many,
  // the oldest wait for their turn after all.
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

bool Sight::IsClear(const Viewer& viewer, const Target& target) {
  static const Name set_from("set_from");
  static const Name set_to("set_to");
  static const Name intersect_ray("intersect_ray");
  static const Name collider_key("collider");
  static const Name is_ancestor_of("is_ancestor_of");

  const std::optional<Variant> from = viewer.eye.Get();
  const std::optional<Variant> to = target.point.is_nil() ? target.centre.Get() : target.point;
  if (!from || !to || from->type() != to->type()) return false;
  const bool is_2d = from->type() == GDEXTENSION_VARIANT_TYPE_VECTOR2;
  viewer.query.Call(set_from, *from);
  viewer.query.Call(set_to, is_2d ? ShortOf<Vector2>(*from, *to, kShortfallPixels)
                                  : ShortOf<Vector3>(*from, *to, kShortfallMetres));

  const Variant hit = viewer.space.Call(intersect_ray, viewer.query);
  if (hit.type() != GDEXTENSION_VARIANT_TYPE_DICTIONARY) return false;
  if (!hit.ToBool()) return true;
  const Variant collider = hit.Get(collider_key);
  if (!collider.ToBool() || target.node.is_nil()) return false;
  if (godot.instance_id(&collider) == godot.instance_id(&target.node)) return true;
  return target.node.Call(is_ancestor_of, collider).ToBool();
}

}  // namespace reel_godot
