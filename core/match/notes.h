#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/chunk.h"

namespace reel {

// What a chunk tells the index.
struct Notes {
  std::vector<Event> events;
  std::vector<RosterEntry> roster;
  Tags tags;
  std::optional<Track> track;  // On the first chunk of each window of every track but the main one.

  std::string Serialize() const;
  static absl::StatusOr<Notes> Parse(const Envelope& envelope);
};

// Whether a note on this track settles its player's team. The main track's always does, and
// another's unless it has none: it may hold a player's id and nothing of teams.
inline bool SaysTeam(TrackId track, const RosterEntry& entry) {
  return track == kMainTrack || !entry.team.empty();
}

}  // namespace reel
