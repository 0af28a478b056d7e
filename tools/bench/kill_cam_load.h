// Kill cams at a steady rate, from matches that are stored already.
#pragma once

#include <functional>

#include "tools/bench/load_target.h"
#include "tools/bench/table.h"

namespace reel::bench {

// Records matches as fast as the server takes them. `last_of` gives each one's last record.
absl::Status Fill(LoadTarget& target, size_t matches,
                  const std::function<size_t(size_t match)>& last_of);
// Leaves each match live, and just at the end of the kill cam that FetchKillCams asks of it.
absl::Status FillToKillCams(const EncodedMatch& encoded, LoadTarget& target, size_t matches);

// Fetches kill cams at a steady rate, each from a random match.
absl::StatusOr<Figures> FetchKillCams(const EncodedMatch& encoded, LoadTarget& target,
                                      size_t matches);

}  // namespace reel::bench
