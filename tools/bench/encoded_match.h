// A match, encoded once, so that it can be replayed as many.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/chunk.h"
#include "reel/delta.h"
#include "reel/v1/record.pb.h"

namespace reel::bench {

// Gives the .reel file of a match of Arena between twelve bots, with no debug track.
absl::StatusOr<std::string> SimulateArenaFile(const std::string& id, double seconds);

// Such a match as its steps, to be recorded again.
struct ArenaSteps {
  static absl::StatusOr<ArenaSteps> Simulate(double seconds);

  MatchHeader header;
  std::vector<Step> steps;
};

// All that a recorder sends of one match's main track, and when.
struct EncodedMatch {
  // Either the match's kill cams are cut, as by default, or they show everything.
  enum class KillCams { kCut, kShowEverything };

  struct TimedRecord {
    double seconds;     // From the start of the match.
    v1::Record record;  // A chunk or a piece of a kill cam. It names no match.
  };

  struct Death {
    Event kill;
    // Indexes into `records`: of the chunk that has the death, and of the last that its kill cam
    // needs.
    size_t record;
    size_t last_record;
    // Indexes into `chunks`: of the first and the last that cover its kill cam.
    size_t from;
    size_t to;
  };

  // Arena's kill cams are cut by its line of sight.
  static absl::StatusOr<EncodedMatch> OfArena(double seconds, KillCams kill_cams);
  // Those of a .reel file or a trace are cut with nothing left out, which makes them largest.
  static absl::StatusOr<EncodedMatch> OfFile(const std::string& path, KillCams kill_cams);

  double SendTime(size_t chunk) const;  // In seconds from the start.
  // Gives every chunk of the match a payload of this size, which nothing can decode or compress.
  void ReplacePayloads(size_t bytes);

  MatchHeader header;
  std::vector<Chunk> chunks;         // Each one's number is its index.
  std::vector<TimedRecord> records;  // In order of time.
  std::vector<Death> deaths;
  size_t file_bytes = 0;
};

}  // namespace reel::bench
