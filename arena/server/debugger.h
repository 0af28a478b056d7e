// Reads a match's logbook, and plays the match again from it by today's rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "arena/server/debug_track.h"
#include "reel/source.h"

namespace arena {

struct Departure {
  // The first whose work differed. It is Audit::kOutside if the world was changed between ticks,
  // and empty if no mark differs, as when the recording has been edited.
  std::string system;
  reel::engine::Difference difference;  // Ours is today's, and theirs the recording's.
};

struct Findings {
  std::vector<Misprediction> mispredictions;  // In order of tick.
  // A match can be played again only from its start, and as far as its first gap.
  Tick ticks_agreed = 0;
  Tick last_tick = 0;
  std::optional<Departure> departure;
  std::vector<std::string> damage;
};

absl::StatusOr<Findings> HoldInquest(reel::Source& source, const reel::MatchHeader& header,
                                     std::span<const System> rules = Rules());

}  // namespace arena
