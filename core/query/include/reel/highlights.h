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

// What an event of each type adds to its actor's score, unless the event has a weight of its own.
// If its type is not listed, a kill adds 1 and any other event adds nothing.
using Weights = std::map<std::string, double, std::less<>>;

struct HighlightQuery {
  std::string match;
  std::string player;  // If it is set, only this player's plays are ranked.
  size_t top = 10;     // How many to return.
  Weights weights;     // These override the weights in the service's configuration.
  // Waits until a live match has this tick, so that its last kill counts.
  std::optional<Tick> through;
  Duration timeout = std::chrono::seconds(10);
  // The audience that the plays will be shown to, such as "all". Only events on the public tracks
  // and on that audience's own then count. If it is empty, all that the caller may see counts.
  std::string audience;
};

// One player's play. It lasts from 8 to 12 s, unless the segment or the recording is shorter.
struct Highlight {
  std::string player;
  TickRange ticks;
  double score = 0;
  std::string title;          // As in "Triple kill in 3.2 s".
  std::vector<Event> events;  // The events that scored, each with the weight that it was given.

  bool operator==(const Highlight&) const = default;
};

// Ranks plays as Source::Highlights does, for a game server that has the events at hand. The best
// comes first. `events` and `roster` must be in order of tick.
std::vector<Highlight> RankHighlights(const MatchInfo& match, std::span<const Event> events,
                                      std::span<const RosterEntry> roster,
                                      const HighlightQuery& query);

}  // namespace reel
