// A whole match of bots in one process, as fast as it will go. Each bot has a client, which plays
// the kill cam of each of its deaths, and each of those is checked against the server's own frames.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/source.h"

namespace arena {

struct SimulationOptions {
  std::string match;
  int players = 12;
  double seconds = 120;
  uint64_t seed = 1;
  bool kill_cams = true;
};

struct PlayedKillCam {
  reel::Event death;
  reel::TickRange ticks;
  // On every tick from 8 s before the death to 2 s after, the replay world held what the server
  // had.
  bool faithful = true;
};

struct SimulationReport {
  int kills = 0;
  std::vector<PlayedKillCam> kill_cams;
  uint64_t live_hash = 0;  // Of every client's live world on every tick.
};

// Records to `service`, and takes kill cams from `replays`, which is usually the same.
absl::StatusOr<SimulationReport> Simulate(const SimulationOptions& options, reel::Service& service,
                                          reel::Source& replays);

}  // namespace arena
