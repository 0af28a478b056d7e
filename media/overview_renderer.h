// A match from above or from the side, drawn from its roles alone, so that it works for any game.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "media/floor_plans.h"
#include "media/level_map.h"
#include "media/player_styles.h"
#include "media/video_writer.h"
#include "reel/source.h"

namespace reel {

// A part of a match to render, and how to present it.
struct OverviewClip {
  TickRange ticks;
  std::string subject;  // The player to follow. With none, everyone is kept in view.
  std::string caption;
  std::string victim;  // Empty unless it is a kill cam.
  // The tick of the kill or the play. The subject is shown under the name that they had then.
  std::optional<Tick> moment;
};

struct RenderedClip {
  TickRange ticks;
  std::vector<std::string> damage;
};

// Gives the geometry of the map that a tick is played on, or no triangles if that is not known.
using LevelReader = std::function<absl::StatusOr<std::vector<Triangle>>(Tick tick)>;

// Renders clips of one match. The source must outlive it.
class OverviewRenderer {
 public:
  // The level is estimated from this much of the match on each side of a clip.
  static constexpr double kSurveySeconds = 600;
  static constexpr double kTitleCardSeconds = 2;

  // Fails for a game that has no positions.
  static absl::StatusOr<OverviewRenderer> Open(Source& source, const std::string& id,
                                               LevelReader read_level);

  // Sets where the picture's clock starts, for a source that holds only a part of a match.
  void CountTimeFrom(Tick first_tick) {
    if (match_.ticks) match_.ticks->from = first_tick;
  }

  absl::StatusOr<RenderedClip> Render(const OverviewClip& clip, VideoWriter& video);
  // Adds a card that announces the clip, and lasts kTitleCardSeconds.
  absl::Status RenderTitleCard(const std::string& heading, const OverviewClip& clip,
                               VideoWriter& video);

 private:
  OverviewRenderer(Source& source, MatchInfo match, ActorReader actor_reader,
                   std::vector<Event> events, std::span<const RosterEntry> roster,
                   LevelReader read_level)
      : source_(&source),
        match_(std::move(match)),
        actor_reader_(std::move(actor_reader)),
        events_(std::move(events)),
        styles_(roster, events_),
        read_level_(std::move(read_level)) {}

  // Surveys the level as it was on this tick, unless that has been done.
  absl::Status SurveyAt(Tick tick, Tick until);

  Source* source_;
  MatchInfo match_;
  ActorReader actor_reader_;
  std::vector<Event> events_;
  PlayerStyles styles_;
  LevelReader read_level_;
  std::optional<LevelMap> level_;
  std::optional<FloorPlans> floor_plans_;  // Present if the geometry is known.
  TickRange surveyed_;
  std::string map_;  // The name of the map that those ticks were played on.
};

}  // namespace reel
