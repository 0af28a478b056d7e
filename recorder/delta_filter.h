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

// For some of a track's entities. An event is kept if it names a player and all whom it names are
// kept, or if it starts a segment.
class Sieve {
 public:
  // The events of these players are kept even while they have no entity.
  explicit Sieve(std::vector<std::string> subjects = {}) : subjects_(std::move(subjects)) {}

  // `changes` are those that made the frame, and `kept` is in order of id. After the first call, no
  // frame may be missed.
  void Sift(const Frame& frame, const Delta& changes, std::span<const EntityRoles* const> kept,
            Delta& sifted);

 private:
  struct Kept {
    std::vector<EntityId> entities;  // In order.
    std::vector<std::string> players;
  };

  void SiftChanges(const Delta& changes, Delta& sifted) const;
  bool Keeps(const Event& event) const;

  const std::vector<std::string> subjects_;
  Kept before_;
  Kept now_;
};

// For all of a state track, on some ticks. `frame` is the track's own, and `changes` made it.
void SiftTrack(bool kept_before, bool kept_now, const Frame& frame, const Delta& changes,
               Delta& sifted);

}  // namespace reel
