// Finds the players and objects in a frame, knowing nothing of the game but its fields' roles.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "media/canvas.h"
#include "media/map_axes.h"
#include "reel/source.h"
#include "reel/timeline.h"

namespace reel {

// An entity that has a position.
struct Actor {
  bool is_player() const { return !player.empty(); }

  EntityId id = 0;
  // In metres, along the screen's axes: from above, or from the side for a game with no depth.
  Point position;
  double height = 0;             // Toward the viewer.
  std::optional<double> facing;  // In radians, clockwise on the screen from the right.
  std::optional<double> health;
  double view_lag = 0;  // In ticks.
  std::string player;   // The player's id. It is empty for an object.
  std::string name;
  std::string team;
  double area = 0;        // If it is an area, such as smoke, its radius.
  std::string objective;  // What it is or carries, such as "bomb".
};

class ActorReader {
 public:
  // Fails for a game that has no positions.
  static absl::StatusOr<ActorReader> Create(Source& source, const MatchHeader& header);

  // A player may have several entities. What an actor's own entity lacks, such as a name or a team,
  // is taken from the player's others.
  std::vector<Actor> Read(const Sample& sample) const;
  bool is_side_view() const { return is_side_view_; }

 private:
  ActorReader(const MapAxes& axes, bool is_side_view) : axes_(axes), is_side_view_(is_side_view) {}

  // Fills in whatever the actor still lacks and entity `id` has.
  void FillIn(const Sample& sample, EntityId id, Actor& actor) const;

  MapAxes axes_;
  bool is_side_view_;
};

}  // namespace reel
