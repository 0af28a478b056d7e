#include "recorder/kill_cam_visibility.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string_view>

#include "reel/limits.h"

namespace reel {
namespace {

// If the schema has player or position roles, an entity with neither is shared state. If not, any
// entity may be an enemy.
bool HasRoles(const Schema& schema) {
  return std::ranges::any_of(
      std::array{Role::kPlayer, Role::kPositionX, Role::kPositionY, Role::kPositionZ},
      [&](Role role) { return !schema.FieldsWith(role).empty(); });
}

// Of a player's entities, the first that has a position, or else the first. Null if they have none.
const EntityRoles* BodyOf(std::span<const EntityRoles> entities, const std::string& player) {
  const EntityRoles* found = nullptr;
  for (const EntityRoles& entity : entities) {
    if (player.empty() || entity.player != player) continue;
    if (entity.position) return &entity;
    if (found == nullptr) found = &entity;
  }
  return found;
}

bool IsNear(const EntityRoles& thing, const EntityRoles* body) {
  if (body == nullptr || !body->position) return false;
  const EntityRoles::Position& a = *thing.position;
  const EntityRoles::Position& b = *body->position;
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) <= kKillCamNearMetres;
}

// A player's team may be on one entity, and their position on another.
std::set<std::string_view> TeamMatesOf(std::span<const EntityRoles> entities,
                                       const std::string& player) {
  const auto own = std::ranges::find_if(entities, [&](const EntityRoles& entity) {
    return entity.player == player && !entity.team.empty();
  });
  std::set<std::string_view> mates;
  if (own == entities.end()) return mates;
  for (const EntityRoles& entity : entities) {
    if (entity.team == own->team) mates.insert(entity.player);
  }
  return mates;
}

}  // namespace

void KillCamVisibility::SelectVisible(const Frame& frame, std::span<const EntityRoles> entities,
                                      std::vector<const EntityRoles*>& shown) const {
  const EntityRoles* killers_body = BodyOf(entities, killer);
  const EntityRoles* victims_body = BodyOf(entities, victim);
  const EntityRoles* viewer = killers_body != nullptr ? killers_body : victims_body;
  const bool has_roles = HasRoles(frame.schema());
  std::set<std::string_view> allies;
  if (!could_see && teams_are_sides) allies = TeamMatesOf(entities, victim);

  const auto shows = [&](const EntityRoles& entity) {
    if (filter) return filter(frame, killer, victim, entity.id);
    const bool is_player = !entity.player.empty();
    if (is_player && (entity.player == killer || entity.player == victim)) return true;
    if (could_see) return viewer != nullptr && could_see(frame, viewer->id, entity.id);
    if (is_player) return allies.contains(entity.player);
    if (!entity.position) return has_roles;
    return IsNear(entity, killers_body) || IsNear(entity, victims_body);
  };
  shown.clear();
  for (const EntityRoles& entity : entities) {
    if (shows(entity)) shown.push_back(&entity);
  }
}

}  // namespace reel
