// Reads a match's debug track, and simulates the match again from it with this build's rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "arena/server/debug_track.h"
#include "reel/source.h"

namespace arena {

// Where this build first differs from the recording.
struct Divergence {
  // The first system whose checksum differs. It is SystemChecksums::kOutside if the world was
  // changed between ticks, and empty if no checksum differs, as when the recording has been edited.
  std::string system;
  reel::engine::Difference difference;  // Ours is this build's, and theirs the recording's.
};

struct DebugReport {
  std::vector<Misprediction> mispredictions;  // In order of tick.
  // How many ticks came out as recorded. A match can be simulated again only from its start, and as
  // far as its first gap.
  Tick ticks_agreed = 0;
  Tick last_tick = 0;
  std::optional<Divergence> divergence;
  std::vector<std::string> damage;
};

// Blocks until it has read the whole match.
absl::StatusOr<DebugReport> DebugMatch(reel::Source& source, const reel::MatchHeader& header,
                                       std::span<const System> rules = Rules());

}  // namespace arena
