// Many live matches, at their own pace.
#pragma once

#include "cli/command_line.h"
#include "tools/bench/load_target.h"
#include "tools/bench/table.h"

namespace reel::bench {

// The match that a load is made of.
struct MatchChoice {
  void AddTo(Command& verb);
  absl::StatusOr<EncodedMatch> Encode(double arena_seconds) const;

  std::string replay;  // Its file, or else empty for a match of Arena.
  bool show_all = false;
};

struct LoadShape {
  static constexpr double kMatchSeconds = 120;

  void AddTo(Command& verb);
  // Matches start over a whole window, so that their keyframes do not coincide. In a long run they
  // start over a whole match, so that their fights do not either.
  double ramp_seconds() const { return seconds < kMatchSeconds ? 10 : kMatchSeconds; }
  absl::StatusOr<EncodedMatch> Encode() const;

  int64_t matches = 500;
  int64_t each = 1;  // The matches on each connection.
  double seconds = 20;
  MatchChoice match;
  bool kill_cams = false;
};

// Ramps the load up, and then measures it. The latencies are left in `target`.
absl::StatusOr<Figures> MeasureLoad(const EncodedMatch& encoded, LoadTarget& target,
                                    const LoadShape& shape);

}  // namespace reel::bench
