// A match's best plays, found from its indexed events alone.
//
//   for (const reel::Highlight& play : *source.Highlights({.match = "final-3", .top = 5}))
//     Show(play.title, reel::Player(source, {"final-3", play.ticks.from, play.ticks.to}));
//
// These are plain values, with no thread rules of their own.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reel/match.h"
#include "reel/sink.h"

namespace reel {

// What an event of each type is worth to its actor, unless it carries a weight of its own. A kill
// is worth 1 unless it is listed, and anything else nothing.
using Weights = std::map<std::string, double, std::less<>>;

struct HighlightQuery {
  std::string match;
  std::string player;  // Only this player's plays.
  size_t top = 10;
  Weights weights;  // They stand above those in the service's configuration.
  // Waits until a live match has this tick, so that its last kill counts.
  std::optional<Tick> through;
  Duration timeout = std::chrono::seconds(10);
  // Whom the plays will be shown to, as in "all". Only the public tracks and that audience's own
  // then count. If it is empty, so does all that the caller may see.
  std::string audience;
};

// From 8 to 12 s of one player, unless the segment or the recording is shorter.
struct Highlight {
  std::string player;
  TickRange ticks;
  double score = 0;
  std::string title;          // As in "Triple kill in 3.2 s".
  std::vector<Event> events;  // Those that made the score, each with the weight that it was given.

  bool operator==(const Highlight&) const = default;
};

// What a source does, for a game server that would rather not ask. The best is first. `events` and
// the changes to the roster are in order of tick.
std::vector<Highlight> RankHighlights(const MatchInfo& match, std::span<const Event> events,
                                      std::span<const RosterEntry> roster,
                                      const HighlightQuery& query);

}  // namespace reel
