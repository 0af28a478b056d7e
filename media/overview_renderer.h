// A match from above or from the side, drawn from its roles alone, so that it works for any game.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "media/level_map.h"
#include "media/player_styles.h"
#include "media/video_writer.h"
#include "reel/source.h"

namespace reel {

struct Take {
  TickRange ticks;
  std::string subject;  // The player to follow; with none, it keeps everyone in view.
  std::string caption;
  std::string victim;          // Of a kill cam.
  std::optional<Tick> moment;  // Of the kill or the play, when the subject had the name to show.
};

struct Filmed {
  TickRange ticks;
  std::vector<std::string> damage;
};

// Films takes of one match. The source must outlive it.
class Overview {
 public:
  static absl::StatusOr<Overview> Open(Source& source, const std::string& id);

  // For a source that is a part of a match: where the clock in the picture starts.
  void CountTimeFrom(Tick first_tick) {
    if (match_.ticks) match_.ticks->from = first_tick;
  }

  absl::StatusOr<Filmed> Film(const Take& take, Video& video);
  // A card that announces a take, for kTitleCardSeconds.
  absl::Status FilmTitleCard(const std::string& heading, const Take& take, Video& video);
  static constexpr double kSurveySeconds = 600;  // On each side of a take.
  static constexpr double kTitleCardSeconds = 2;

 private:
  Overview(Source& source, MatchInfo match, Cast cast, std::vector<Event> events,
           std::span<const RosterEntry> roster)
      : source_(&source),
        match_(std::move(match)),
        cast_(std::move(cast)),
        events_(std::move(events)),
        lineup_(roster, events_) {}

  // Surveys the level as it was on this tick, unless that has been done.
  absl::Status SurveyAt(Tick tick, Tick until);

  Source* source_;
  MatchInfo match_;
  Cast cast_;
  std::vector<Event> events_;
  Lineup lineup_;
  std::optional<Ground> ground_;
  TickRange surveyed_;
  std::string map_;  // Of those ticks.
};

}  // namespace reel
