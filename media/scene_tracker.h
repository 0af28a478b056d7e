// What an overview remembers from frame to frame: where things have been, who has just been killed,
// and so where to look.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "media/level_map.h"

namespace reel {

class Action {
 public:
  // These are in seconds.
  static constexpr double kTrailLasts = 1.6;
  static constexpr double kGhostLasts = 1.2;  // Of a player who has dropped out of the recording.
  static constexpr double kKillLasts = 5;

  struct Mover {
    Actor actor;                        // Where the subject saw it.
    std::optional<Point> server_place;  // Present if the subject saw it in the past.
    double seen = 0;
    std::optional<double> died;  // Until they are back, since many games leave the body in place.
    // When, and where. It is empty for what keeps still.
    std::deque<std::pair<double, Point>> trail;
  };

  struct Kill {
    const Event* event = nullptr;
    double when = 0;
    std::optional<Actor> killer;  // As they were then, if they were to be seen.
    std::optional<Actor> victim;  // Where the killer saw them.
  };

  // Gives the actors on any tick of the last second.
  using Look = std::function<std::vector<Actor>(double tick)>;

  // The match and its indexed events must outlive it.
  Action(const MatchInfo& match, std::span<const Event> events, std::string subject)
      : match_(match), events_(events), subject_(std::move(subject)) {}

  void Follow(double tick, const Look& look, const Ground& ground);

  double tick() const { return tick_; }
  double now() const { return now_; }  // In seconds from tick 0.
  std::span<const Event> events() const { return events_; }
  const std::map<EntityId, Mover>& movers() const { return movers_; }
  const std::deque<Kill>& kills() const { return kills_; }
  const Mover* Find(std::string_view player) const;
  // What ought to be in view. It is empty if there is nothing to go by.
  Area Focus(const Ground& ground) const;

 private:
  double SecondsAt(Tick tick) const { return static_cast<double>(tick) / match_.header.tick_rate; }
  Kill Witness(const Event& kill, const Look& look, const Ground& ground) const;
  std::optional<Actor> LastSeen(std::string_view player) const;

  const MatchInfo& match_;
  std::span<const Event> events_;
  std::string subject_;
  double tick_ = 0;
  double now_ = 0;
  std::optional<size_t> next_event_;
  std::map<EntityId, Mover> movers_;
  std::deque<Kill> kills_;
};

}  // namespace reel
