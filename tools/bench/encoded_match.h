// A match, encoded once, so that it can be replayed as many.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/chunk.h"

namespace reel::bench {

struct Tape {
  // A death, with the places of its chunk and of the first and last that its kill cam needs.
  struct Death {
    Event kill;
    size_t chunk;
    size_t from;
    size_t to;
  };

  // Twelve bots, and no logbook.
  static absl::StatusOr<Tape> OfArena(double seconds);
  static absl::StatusOr<Tape> OfFile(const std::string& bytes);

  double Due(size_t chunk) const;  // In seconds from the start.
  // Gives every chunk a payload of this size, which nothing can decode or compress.
  void Fatten(size_t bytes);

  MatchHeader header;
  std::vector<Chunk> chunks;  // Of the main track, so each one's number is its place.
  std::vector<Death> deaths;
  size_t file_bytes = 0;
};

}  // namespace reel::bench
