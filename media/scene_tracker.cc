#include "media/scene_tracker.h"

#include <algorithm>
#include <cmath>

namespace reel {
namespace {

// How long before a kill, and after it, those who take part are kept in view.
constexpr double kFocusSecondsBefore = 2.5;
constexpr double kFocusSecondsAfter = 1.5;

constexpr double kObjectTrailSeconds = SceneTracker::kTrailSeconds / 6;

double Distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

// Whether the move is too long for a step, and so must be a respawn or a teleport.
bool IsTeleport(Point from, Point to, const LevelMap& level) {
  return Distance(from, to) > level.extent() / 20;
}

std::optional<Actor> ActorOf(const std::string& player, const std::vector<Actor>& actors) {
  const auto found = std::ranges::find(actors, player, &Actor::player);
  if (player.empty() || found == actors.end()) return std::nullopt;
  return *found;
}

}  // namespace

void SceneTracker::Update(double tick, const ActorsAt& actors_at, const LevelMap& level) {
  const double previous_time = now();
  tick_ = tick;
  UpdateKills(actors_at, level);
  UpdateActors(previous_time, actors_at, level);
}

void SceneTracker::UpdateKills(const ActorsAt& actors_at, const LevelMap& level) {
  if (!next_event_) {
    const auto first =
        std::ranges::lower_bound(events_, static_cast<Tick>(tick_), {}, &Event::tick);
    next_event_ = first - events_.begin();
  }
  for (const Event& event : events_.subspan(*next_event_)) {
    if (static_cast<double>(event.tick) > tick_) break;
    ++*next_event_;
    if (event.type != kKill) continue;
    kills_.push_back(LocateKill(event, actors_at, level));
    const std::optional<Actor>& victim = kills_.back().victim;
    if (victim && actors_.contains(victim->id)) actors_[victim->id].died_at = now();
  }
  while (!kills_.empty() && now() - kills_.front().time > kKillSeconds) kills_.pop_front();
}

SceneTracker::Kill SceneTracker::LocateKill(const Event& kill, const ActorsAt& actors_at,
                                            const LevelMap& level) const {
  // Some games move or remove the dead on the tick that they die, so the tick before may be needed.
  const auto locate = [&](const std::string& player, double at) {
    std::optional<Actor> then = ActorOf(player, actors_at(at));
    const std::optional<Actor> before = ActorOf(player, actors_at(at - 1));
    const bool teleported = then && before && IsTeleport(before->position, then->position, level);
    if (then && !teleported) return then;
    return before ? before : LastSeen(player);
  };
  const auto tick = static_cast<double>(kill.tick);
  const std::optional<Actor> killer = locate(kill.actor, tick);
  const double lag = killer && kill.actor != kill.target ? killer->view_lag : 0;
  return {&kill, now(), killer, locate(kill.target, tick - lag)};
}

void SceneTracker::UpdateActors(double previous_time, const ActorsAt& actors_at,
                                const LevelMap& level) {
  std::vector<Actor> actors = actors_at(tick_);
  const double lag = ActorOf(subject_, actors).value_or(Actor()).view_lag;
  const std::vector<Actor> as_seen = lag > 0 ? actors_at(tick_ - lag) : std::vector<Actor>();
  for (Actor& actor : actors) {
    // Other players are shown where the subject saw them.
    std::optional<Point> server_position;
    const auto seen = std::ranges::find(as_seen, actor.id, &Actor::id);
    if (seen != as_seen.end() && actor.is_player() && actor.player != subject_) {
      server_position = actor.position;
      actor.position = seen->position;
      actor.facing = seen->facing;
    }
    UpdateActor(std::move(actor), server_position, previous_time, level);
  }

  // An object is dropped as soon as it leaves the recording, but a player fades out first.
  std::erase_if(actors_, [&](const auto& entry) {
    const TrackedActor& tracked = entry.second;
    if (tracked.last_seen >= now()) return false;
    return !tracked.actor.is_player() || now() - tracked.last_seen > kFadeOutSeconds;
  });
}

void SceneTracker::UpdateActor(Actor actor, std::optional<Point> server_position,
                               double previous_time, const LevelMap& level) {
  const double time = now();
  const auto [entry, is_new] = actors_.try_emplace(actor.id);
  TrackedActor& tracked = entry->second;
  const Actor& previous = tracked.actor;

  // No trail joins the two ends of a respawn, or of a spell out of the recording.
  const bool was_absent = is_new || tracked.last_seen != previous_time;
  if (was_absent || previous.player != actor.player ||
      IsTeleport(previous.position, actor.position, level)) {
    tracked.trail.clear();
    tracked.died_at.reset();
  } else if (Distance(previous.position, actor.position) > 0) {
    if (tracked.trail.empty()) tracked.trail.push_back({previous_time, previous.position});
    tracked.trail.push_back({time, actor.position});
  }
  const double trail_seconds = actor.is_player() ? kTrailSeconds : kObjectTrailSeconds;
  while (!tracked.trail.empty() && time - tracked.trail.front().time > trail_seconds) {
    tracked.trail.pop_front();
  }

  const bool has_healed = actor.health > previous.health;
  if (tracked.died_at && (has_healed || time - *tracked.died_at > kKillSeconds)) {
    tracked.died_at.reset();
  }
  tracked.actor = std::move(actor);
  tracked.server_position = server_position;
  tracked.last_seen = time;
}

const SceneTracker::TrackedActor* SceneTracker::FindPlayer(std::string_view player) const {
  if (player.empty()) return nullptr;
  const TrackedActor* latest = nullptr;
  for (const auto& [id, tracked] : actors_) {
    if (tracked.actor.player != player) continue;
    if (latest == nullptr || tracked.last_seen > latest->last_seen) latest = &tracked;
  }
  return latest;
}

std::optional<Actor> SceneTracker::LastSeen(std::string_view player) const {
  const TrackedActor* tracked = FindPlayer(player);
  if (tracked == nullptr) return std::nullopt;
  return tracked->actor;
}

Area SceneTracker::SubjectFocus() const {
  Area focus;
  if (subject_.empty()) return focus;
  const auto include = [&](const std::optional<Actor>& actor) {
    if (actor) focus.Include(actor->position);
  };
  const auto involves_subject = [&](const Event& kill) {
    return kill.actor == subject_ || kill.target == subject_;
  };
  include(LastSeen(subject_));
  for (const Event& event : events_.subspan(*next_event_)) {
    if (SecondsAt(event.tick) >= now() + kFocusSecondsBefore) break;
    if (event.type != kKill || !involves_subject(event)) continue;
    include(LastSeen(event.actor));
    include(LastSeen(event.target));
  }
  for (const Kill& kill : kills_) {
    if (!involves_subject(*kill.event) || now() - kill.time > kFocusSecondsAfter) continue;
    include(kill.killer);
    include(kill.victim);
  }
  return focus;
}

Area SceneTracker::Focus(const LevelMap& level) const {
  // The players near the subject are added. With no subject to look at, that is everyone.
  const Area core = SubjectFocus();
  Area focus = core;
  for (const auto& [id, tracked] : actors_) {
    if (!tracked.actor.is_player()) continue;
    const Point position = tracked.actor.position;
    if (core.empty() || Distance(position, core.centre()) < level.extent() / 5) {
      focus.Include(position);
    }
  }
  return focus;
}

}  // namespace reel
