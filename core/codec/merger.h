// Merges the state tracks that a viewer receives into one frame.
#pragma once

#include <vector>

#include "absl/status/status.h"

#include "reel/delta.h"
#include "reel/frame.h"

namespace reel {

// An entity exists while any track has it, and its first track says when it was born. Where several
// tracks give it the same component, the last one's stands. Events come in order of track.
class Merger {
 public:
  explicit Merger(Schema schema) : merged_(std::move(schema)) {}

  absl::Status Apply(const Step& step);
  const Frame& frame() const { return merged_; }
  // Gives the changes that `step` made to the frame. Requires: it was the last step applied.
  const Delta& ChangesOf(const Step& step) const {
    return tracks_.empty() && !step.tracks.empty() ? step.tracks[kMainTrack] : delta_;
  }

 private:
  void Restate(EntityId id);

  Frame merged_;
  std::vector<Frame> tracks_;  // Empty for as long as the main track is the only one.
  Delta delta_;
};

}  // namespace reel
