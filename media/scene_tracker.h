// What an overview remembers from frame to frame: where actors have been, who has just been killed,
// and so where the camera should look.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "media/level_map.h"

namespace reel {

// The subject is the player whom the video follows, if any. Times are in seconds from tick 0.
class SceneTracker {
 public:
  static constexpr double kTrailSeconds = 1.6;
  static constexpr double kFadeOutSeconds = 1.2;  // For a player who has left the recording.
  static constexpr double kKillSeconds = 5;       // How long a kill is shown.

  struct TrailPoint {
    double time = 0;
    Point position;
  };

  struct TrackedActor {
    Actor actor;                           // Its position is where the subject saw it.
    std::optional<Point> server_position;  // Present if the subject's view lags the server's.
    double last_seen = 0;
    // It is set until the player is back, since many games leave the body in place.
    std::optional<double> died_at;
    std::deque<TrailPoint> trail;  // Empty for an actor that keeps still.
  };

  struct Kill {
    const Event* event = nullptr;
    double time = 0;
    std::optional<Actor> killer;  // As they were at the kill, if they were in the recording.
    std::optional<Actor> victim;  // Where the killer saw them.
  };

  // Gives the actors on any tick of the last second.
  using ActorsAt = std::function<std::vector<Actor>(double tick)>;

  // The match and its indexed events must outlive it.
  SceneTracker(const MatchInfo& match, std::span<const Event> events, std::string subject)
      : match_(match), events_(events), subject_(std::move(subject)) {}

  // Call it for each frame of the video, in order.
  void Update(double tick, const ActorsAt& actors_at, const LevelMap& level);

  double tick() const { return tick_; }
  double now() const { return tick_ / match_.header.tick_rate; }
  std::span<const Event> events() const { return events_; }
  const std::map<EntityId, TrackedActor>& actors() const { return actors_; }
  const std::deque<Kill>& kills() const { return kills_; }
  // Gives the player's most recently seen actor, or null.
  const TrackedActor* FindPlayer(std::string_view player) const;
  // What ought to be in view. It is empty if no player is known. Requires: Update has been called.
  Area Focus(const LevelMap& level) const;

 private:
  void UpdateKills(const ActorsAt& actors_at, const LevelMap& level);
  Kill LocateKill(const Event& kill, const ActorsAt& actors_at, const LevelMap& level) const;
  void UpdateActors(double previous_time, const ActorsAt& actors_at, const LevelMap& level);
  void UpdateActor(Actor actor, std::optional<Point> server_position, double previous_time,
                   const LevelMap& level);
  // The area of the subject, and of both parties to the subject's recent and coming kills.
  Area SubjectFocus() const;
  std::optional<Actor> LastSeen(std::string_view player) const;
  double SecondsAt(Tick tick) const { return static_cast<double>(tick) / match_.header.tick_rate; }

  const MatchInfo& match_;
  std::span<const Event> events_;
  std::string subject_;
  double tick_ = 0;
  std::optional<size_t> next_event_;  // An index into events_, from the first Update on.
  std::map<EntityId, TrackedActor> actors_;
  std::deque<Kill> kills_;
};

}  // namespace reel
