// Measures what a match's bytes are spent on.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/source.h"

namespace reel {

struct Cost {
  std::string name;  // A field's name, or a category in brackets.
  double bytes = 0;
  bool is_field = false;
};

// Decodes a stream of the whole match. The costs add up to its size, and the largest comes first.
absl::StatusOr<std::vector<Cost>> MeasureCosts(ChunkStream& stream, const MatchInfo& match);

}  // namespace reel
