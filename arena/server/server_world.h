// The match as the server has it. It follows from who plays on each tick, and their inputs, and
// from nothing else, which is what lets `arena debug` play it again.
#pragma once

#include <map>
#include <span>

#include "arena/shared/rules.h"
#include "engine/system_checksums.h"
#include "engine/workers.h"

namespace arena {

struct Player {
  Identity identity;
  reel::engine::Input input = 0;  // With the lag that was granted.
};
using Lineup = std::map<EntityId, Player>;

class Referee {
 public:
  explicit Referee(std::span<const System> rules = Rules(), int threads = 1);

  // Runs the next tick, for which players join and leave as the lineup says, and appends what
  // changed.
  absl::Status Step(const Lineup& lineup, reel::Delta& delta);

  const reel::Frame& frame() const { return frame_; }
  std::span<const reel::engine::Audit::Mark> marks() const { return audit_.marks(); }
  std::vector<EntityId> Absentees();  // Whose notice has run out.
  World& world() { return world_; }

 private:
  void Seat(const Lineup& lineup, Tick tick);

  World world_;
  std::map<EntityId, Entity> avatars_;
  reel::Frame frame_{Bridge().schema()};
  reel::Timeline past_{reel::engine::kMostRewind + 1};
  reel::engine::Audit audit_;
  reel::engine::Workers workers_;
};

}  // namespace arena
