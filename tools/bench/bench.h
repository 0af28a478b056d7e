// The verbs of `reel-bench`, and the clocks that they share.
#pragma once

#include <algorithm>
#include <ctime>
#include <vector>

#include "cli/command_line.h"

namespace reel::bench {

void AddArena(Command& program);
void AddCluster(Command& program);
void AddCodec(Command& program);
void AddCuts(Command& program);
void AddEngine(Command& program);
void AddFind(Command& program);
void AddFronts(Command& program);
void AddIngest(Command& program);
void AddPlayback(Command& program);
void AddScale(Command& program);
void AddSpectate(Command& program);
void AddStore(Command& program);  // killcam, catalog and disk.

inline constexpr int kArenaPlayers = 12;
// A token that is minted for a benchmark lasts a day.
inline constexpr int64_t kTokenLifetimeMs = 86'400'000;

// Reads a clock.
inline double Seconds(clockid_t clock = CLOCK_MONOTONIC) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// The processor time of every thread but this one. In a game, that is the recorder's work.
inline double OtherThreadsSeconds() {
  return Seconds(CLOCK_PROCESS_CPUTIME_ID) - Seconds(CLOCK_THREAD_CPUTIME_ID);
}

// Requires: there is at least one value.
inline double Percentile(std::vector<double> values, size_t percent) {
  std::ranges::sort(values);
  return values[(values.size() - 1) * percent / 100];
}

}  // namespace reel::bench
