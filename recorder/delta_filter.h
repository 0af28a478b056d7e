// Turns a world's changes into the changes to a part of it. An encoder that is given only those
// never meets the rest, so nothing of that is in its bytes: not even in what it has learnt to
// expect.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "recorder/roles.h"

namespace reel {

// Keeps some of a track's entities. An event is kept if it names at least one player and every
// player that it names is kept, or if it starts a segment.
class DeltaFilter {
 public:
  // The events of these players are kept even while they have no entity.
  explicit DeltaFilter(std::vector<std::string> subjects = {}) : subjects_(std::move(subjects)) {}

  // `changes` are those that made the frame, and `kept` is in order of id. After the first call, no
  // frame may be missed.
  void Filter(const Frame& frame, const Delta& changes, std::span<const EntityRoles* const> kept,
              Delta& filtered);

 private:
  struct Kept {
    std::vector<EntityId> entities;  // In order.
    std::vector<std::string> players;
  };

  void FilterChanges(const Delta& changes, Delta& filtered) const;
  bool Keeps(const Event& event) const;

  const std::vector<std::string> subjects_;
  Kept before_;  // On the previous tick.
  Kept now_;
};

// Keeps all of a state track, but only on some ticks. Its whole world appears when it starts to be
// kept, and is emptied when it stops. `frame` is the track's own, and `changes` made it.
void FilterTrack(bool kept_before, bool kept_now, const Frame& frame, const Delta& changes,
                 Delta& filtered);

}  // namespace reel
