#include "arena/server/line_of_sight.h"

#include <algorithm>
#include <array>

#include "arena/shared/level.h"

namespace arena {
namespace {

// Returns a box's middle, its top, and its two sides as seen from the eye.
std::array<glm::vec3, 4> OutlineOf(const Box& box, glm::vec3 eye) {
  const glm::vec3 middle = (box.low + box.high) / 2.0F;
  const glm::vec3 half = (box.high - box.low) / 2.0F;
  const glm::vec3 side(eye.y > middle.y ? half.x : -half.x, eye.x > middle.x ? -half.y : half.y, 0);
  return {middle, middle + glm::vec3(0, 0, half.z), middle + side, middle - side};
}

// Unlike Level::InSight, this stops at the first obstacle that it finds.
bool IsClear(const reel::Frame& frame, EntityId target, glm::vec3 from, glm::vec3 to) {
  const Ray ray{from, Toward(to - from)};
  const float length = glm::distance(from, to);
  const Box around{glm::min(from, to), glm::max(from, to)};
  const auto blocks = [&](const Box& box) {
    const bool is_near = glm::all(glm::lessThan(box.low, around.high)) &&
                         glm::all(glm::greaterThan(box.high, around.low));
    return is_near && ray.Intersect(box).value_or(length) < length;
  };
  if (std::ranges::any_of(Blocks(), blocks, &Block::box)) return false;
  return std::ranges::none_of(frame.entities(), [&](const auto& entry) {
    const EntityId id = entry.first;
    return id != target && IsBarrier(id) &&
           blocks(
               BoxOf(*Replicator().Read<Barrier>(frame, id), *Replicator().Read<Body>(frame, id)));
  });
}

}  // namespace

bool CouldSee(const reel::Frame& frame, EntityId viewer, EntityId entity) {
  const std::optional<Body> body = Replicator().Read<Body>(frame, entity);
  // The standings are no secret, and the viewer knows of their own rockets and barriers.
  if (!body || OwnerOf(entity) == viewer) return true;

  const glm::vec3 eye =
      Eye(Metres(Replicator().Read<Body>(frame, viewer).value_or(Body()).position));
  const glm::vec3 position = Metres(body->position);
  const bool is_player = OwnerOf(entity) == entity;
  if (!is_player && !IsBarrier(entity)) return IsClear(frame, entity, eye, position);
  const Box box =
      is_player ? PlayerBox(position) : BoxOf(*Replicator().Read<Barrier>(frame, entity), *body);
  return std::ranges::any_of(OutlineOf(box, eye),
                             [&](glm::vec3 point) { return IsClear(frame, entity, eye, point); });
}

}  // namespace arena
