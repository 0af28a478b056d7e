// Who and what is where, in a game of which nothing is known but its roles.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "media/canvas.h"
#include "reel/timeline.h"

namespace reel {

struct Actor {
  EntityId id = 0;
  // In metres, as it lies on the screen: from above, or from the side for a game with no y.
  Point place;
  double height = 0;             // Toward the viewer.
  std::optional<double> facing;  // In radians, clockwise on the screen from the right.
  std::optional<double> health;
  double view_lag = 0;  // In ticks.
  std::string player;   // Empty for a thing that is no player.
  std::string name;
  std::string team;
};

class Cast {
 public:
  // Fails for a game that has no positions.
  static absl::StatusOr<Cast> Of(const MatchHeader& header);

  // All that has a position. What an entity does not say of its player, their other entities may.
  std::vector<Actor> In(const Sample& sample) const;
  bool side_on() const { return y_.empty(); }

 private:
  explicit Cast(const Schema& schema);

  // Fills in what the actor lacks, and the entity has.
  void Describe(const Sample& sample, EntityId id, Actor& actor) const;

  std::vector<FieldId> x_, y_, z_, yaw_, health_, player_, name_, team_;
};

}  // namespace reel
