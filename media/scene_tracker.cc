#include "media/scene_tracker.h"

#include <algorithm>
#include <cmath>

namespace reel {
namespace {

// For how many seconds before a kill, and after it, those who take part are kept in view.
constexpr double kForesight = 2.5;
constexpr double kAfterglow = 1.5;

double Apart(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

// It is a respawn or a teleport, and no step.
bool IsJump(Point from, Point to, const Ground& ground) {
  return Apart(from, to) > ground.extent() / 20;
}

std::optional<Actor> ActorOf(const std::string& player, const std::vector<Actor>& actors) {
  const auto found = std::ranges::find(actors, player, &Actor::player);
  return !player.empty() && found != actors.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace

Action::Kill Action::Witness(const Event& kill, const Look& look, const Ground& ground) const {
  const auto tick = static_cast<double>(kill.tick);
  // Some games move or remove the dead on the tick that they die.
  const auto find = [&](const std::string& player, double when) {
    std::optional<Actor> then = ActorOf(player, look(when));
    const std::optional<Actor> before = ActorOf(player, look(when - 1));
    if (then && !(before && IsJump(before->place, then->place, ground))) return then;
    return before ? before : LastSeen(player);
  };
  const std::optional<Actor> killer = find(kill.actor, tick);
  const double lag = killer && kill.actor != kill.target ? killer->view_lag : 0;
  return {&kill, now_, killer, find(kill.target, tick - lag)};
}

void Action::Follow(double tick, const Look& look, const Ground& ground) {
  tick_ = tick;
  const double before = std::exchange(now_, tick / match_.header.tick_rate);
  if (!next_event_)
    next_event_ = std::ranges::lower_bound(events_, static_cast<Tick>(tick), {}, &Event::tick) -
                  events_.begin();
  for (size_t& i = *next_event_; i < events_.size() && static_cast<double>(events_[i].tick) <= tick;
       ++i) {
    if (events_[i].type != kKill) continue;
    const Kill& kill = kills_.emplace_back(Witness(events_[i], look, ground));
    if (kill.victim && movers_.contains(kill.victim->id)) movers_[kill.victim->id].died = now_;
  }
  while (!kills_.empty() && now_ - kills_.front().when > kKillLasts) kills_.pop_front();

  std::vector<Actor> actors = look(tick);
  const double lag = ActorOf(subject_, actors).value_or(Actor()).view_lag;
  const std::vector<Actor> as_seen = lag > 0 ? look(tick - lag) : std::vector<Actor>();
  for (Actor& actor : actors) {
    std::optional<Point> server_place;
    const auto seen = std::ranges::find(as_seen, actor.id, &Actor::id);
    if (seen != as_seen.end() && !actor.player.empty() && actor.player != subject_) {
      server_place = std::exchange(actor.place, seen->place);
      actor.facing = seen->facing;
    }
    const auto [entry, fresh] = movers_.try_emplace(actor.id);
    Mover& mover = entry->second;
    const double step = Apart(mover.actor.place, actor.place);
    // No trail joins the two ends of a respawn, or of a spell out of the recording.
    if (fresh || mover.seen != before || mover.actor.player != actor.player ||
        IsJump(mover.actor.place, actor.place, ground)) {
      mover.trail.clear();
      mover.died.reset();
    } else if (step > 0) {
      if (mover.trail.empty()) mover.trail.emplace_back(before, mover.actor.place);
      mover.trail.emplace_back(now_, actor.place);
    }
    if (mover.died && (now_ - *mover.died > kKillLasts || actor.health > mover.actor.health))
      mover.died.reset();
    const double lasts = actor.player.empty() ? kTrailLasts / 6 : kTrailLasts;
    while (!mover.trail.empty() && now_ - mover.trail.front().first > lasts)
      mover.trail.pop_front();
    mover.actor = std::move(actor);
    mover.server_place = server_place;
    mover.seen = now_;
  }
  std::erase_if(movers_, [&](const auto& entry) {
    const Mover& mover = entry.second;
    return mover.seen < now_ && (mover.actor.player.empty() || now_ - mover.seen > kGhostLasts);
  });
}

const Action::Mover* Action::Find(std::string_view player) const {
  const Mover* latest = nullptr;
  for (const auto& [id, mover] : movers_) {
    if (!player.empty() && mover.actor.player == player &&
        (latest == nullptr || mover.seen > latest->seen))
      latest = &mover;
  }
  return latest;
}

std::optional<Actor> Action::LastSeen(std::string_view player) const {
  const Mover* mover = Find(player);
  return mover != nullptr ? std::optional(mover->actor) : std::nullopt;
}

Area Action::Focus(const Ground& ground) const {
  Area focus;
  const auto include = [&](const std::optional<Actor>& actor) {
    if (actor) focus.Include(actor->place);
  };
  const auto concerns = [&](const Event& kill) {
    return kill.actor == subject_ || kill.target == subject_;
  };
  if (!subject_.empty()) {
    include(LastSeen(subject_));
    for (size_t i = *next_event_;
         i < events_.size() && SecondsAt(events_[i].tick) < now_ + kForesight; ++i) {
      if (events_[i].type != kKill || !concerns(events_[i])) continue;
      include(LastSeen(events_[i].actor));
      include(LastSeen(events_[i].target));
    }
    for (const Kill& kill : kills_) {
      if (!concerns(*kill.event) || now_ - kill.when > kAfterglow) continue;
      include(kill.killer);
      include(kill.victim);
    }
  }
  // Then whoever is near; or, with no one in particular to look at, everyone.
  const Area core = focus;
  for (const auto& [id, mover] : movers_) {
    if (!mover.actor.player.empty() &&
        (core.empty() || Apart(mover.actor.place, core.centre()) < ground.extent() / 5))
      focus.Include(mover.actor.place);
  }
  return focus;
}

}  // namespace reel
