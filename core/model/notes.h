#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/chunk.h"

namespace reel {

// A chunk's notes are what the service must know of it without decoding: its indexed events, and
// its changes to the roster and the tags. They travel in the envelope, and most chunks have none.
struct Notes {
  std::vector<Event> events;
  std::vector<RosterEntry> roster;
  Tags tags;
  std::optional<Track> track;  // On the first chunk of each window of every track but the main one.

  std::string Serialize() const;
  static absl::StatusOr<Notes> Parse(const Envelope& envelope);
};

}  // namespace reel
