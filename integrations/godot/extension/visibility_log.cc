#include "visibility_log.h"

#include <algorithm>

namespace reel_godot {

void VisibilityLog::Add(uint64_t entity, uint64_t parent, Rule rule, int64_t tick) {
  const std::lock_guard lock(mutex_);
  entities_[entity] = {.parent = parent, .rule = rule, .born = tick};
  const bool is_tested = rule == Rule::kInSight || rule == Rule::kWithAnyChild;
  const auto found = entities_.find(parent);
  if (is_tested && found != entities_.end()) found->second.children.push_back(entity);
}

void VisibilityLog::Remove(uint64_t entity, int64_t tick) {
  const std::lock_guard lock(mutex_);
  const auto found = entities_.find(entity);
  if (found == entities_.end()) return;
  found->second.ended = tick;
  removed_.push_back(entity);
}

void VisibilityLog::SetAudience(uint64_t entity, Audience audience, int64_t tick) {
  const std::lock_guard lock(mutex_);
  const auto found = entities_.find(entity);
  if (found != entities_.end()) found->second.audiences[tick] = std::move(audience);
}

void VisibilityLog::SetPlayer(uint64_t entity, const std::string& player, int64_t tick) {
  const std::lock_guard lock(mutex_);
  const auto found = entities_.find(entity);
  if (found == entities_.end()) return;
  found->second.player = player;
  found->second.player_since = tick;
  entities_by_player_.emplace(player, entity);
}

void VisibilityLog::NoteRay(uint64_t viewer, uint64_t target, bool is_clear, int64_t tick) {
  const std::lock_guard lock(mutex_);
  const auto found = entities_.find(target);
  if (found == entities_.end()) return;
  std::vector<Sighting>& sightings = found->second.sightings[viewer];
  const bool was_clear = !sightings.empty() && sightings.back().is_open;
  if (was_clear && is_clear) {
    sightings.back().to = tick;
  } else if (was_clear) {
    sightings.back().is_open = false;
  } else if (is_clear) {
    sightings.push_back({.from = tick, .to = tick, .is_open = true});
  }
}

void VisibilityLog::ForgetBefore(int64_t tick) {
  const std::lock_guard lock(mutex_);
  while (!removed_.empty()) {
    const Entity* oldest = Find(removed_.front());
    if (oldest != nullptr && oldest->ended >= tick) break;
    entities_.erase(removed_.front());
    removed_.pop_front();
  }

  const auto is_forgotten = [this](uint64_t entity) { return !entities_.contains(entity); };
  const auto is_old = [tick](const Sighting& seen) { return !seen.is_open && seen.to < tick; };
  std::erase_if(entities_by_player_, [&](const auto& entry) { return is_forgotten(entry.second); });
  for (auto& [id, entity] : entities_) {
    std::erase_if(entity.children, is_forgotten);
    std::erase_if(entity.sightings, [&](const auto& entry) { return is_forgotten(entry.first); });
    for (auto& [viewer, sightings] : entity.sightings) std::erase_if(sightings, is_old);
    const auto later = entity.audiences.upper_bound(tick);
    if (later != entity.audiences.begin())
      entity.audiences.erase(entity.audiences.begin(), std::prev(later));
  }
}

bool VisibilityLog::Shows(int64_t tick, std::string_view killer, std::string_view victim,
                          uint64_t entity) const {
  const std::lock_guard lock(mutex_);
  uint64_t viewer = ViewerFor(killer, tick);
  if (viewer == 0) viewer = ViewerFor(victim, tick);
  return Shows({tick, killer, victim, viewer}, Find(entity));
}

const VisibilityLog::Entity* VisibilityLog::Find(uint64_t entity) const {
  const auto found = entities_.find(entity);
  return found != entities_.end() ? &found->second : nullptr;
}

// The player's entity that was casting rays on that tick, or 0.
uint64_t VisibilityLog::ViewerFor(std::string_view player, int64_t tick) const {
  const auto [first, last] = entities_by_player_.equal_range(player);
  for (auto entry = first; entry != last; ++entry) {
    const Entity* entity = Find(entry->second);
    if (entity->player_since <= tick && tick < entity->ended) return entry->second;
  }
  return 0;
}

bool VisibilityLog::Shows(const KillCam& cam, const Entity* entity) const {
  if (entity == nullptr) return false;
  // One that ended on this tick still counts, for the sake of its last effects.
  if (cam.tick < entity->born || cam.tick > entity->ended) return false;
  if (IsSubject(cam, entity)) return true;
  const Entity* parent = Find(entity->parent);
  if (entity->rule == Rule::kPlacesParent && IsSubject(cam, parent)) return true;
  // Godot sends a peer nothing that is inside a node which it hides from that peer.
  for (const Entity* holder = entity; holder != nullptr && !IsSubject(cam, holder);
       holder = Find(holder->parent)) {
    if (!IsSentToBoth(cam, *holder)) return false;
  }

  switch (entity->rule) {
    case Rule::kWithParent:
    case Rule::kPlacesParent:
      return entity->parent == 0 || Shows(cam, parent);
    case Rule::kInSight:
      return IsInSight(cam, *entity);
    case Rule::kWithAnyChild:
      break;
  }
  const auto is_shown = [&](uint64_t child) { return Shows(cam, Find(child)); };
  return IsInSight(cam, *entity) || std::ranges::any_of(entity->children, is_shown);
}

bool VisibilityLog::IsSubject(const KillCam& cam, const Entity* entity) {
  if (entity == nullptr || entity->player.empty()) return false;
  return entity->player == cam.killer || entity->player == cam.victim;
}

bool VisibilityLog::IsSentToBoth(const KillCam& cam, const Entity& entity) {
  const auto later = entity.audiences.upper_bound(cam.tick);
  if (later == entity.audiences.begin()) return true;
  const Audience& audience = std::prev(later)->second;
  if (!audience) return true;
  const auto has = [&](std::string_view player) {
    return std::ranges::count(*audience, player) > 0;
  };
  return has(cam.victim) && (cam.killer.empty() || has(cam.killer));
}

bool VisibilityLog::IsInSight(const KillCam& cam, const Entity& entity) {
  const auto found = entity.sightings.find(cam.viewer);
  if (found == entity.sightings.end()) return false;
  return std::ranges::any_of(found->second, [&](const Sighting& seen) {
    return seen.from <= cam.tick && (cam.tick <= seen.to || seen.is_open);
  });
}

}  // namespace reel_godot
