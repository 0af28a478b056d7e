#include "media/overview_renderer.h"

#include <algorithm>

#include "core/model/segments.h"
#include "media/advance_blocking.h"
#include "media/painter.h"
#include "reel/limits.h"

namespace reel {

absl::StatusOr<OverviewRenderer> OverviewRenderer::Open(Source& source, const std::string& id,
                                                        LevelReader read_level) {
  REEL_ASSIGN_OR_RETURN(MatchInfo match, source.Info(id));
  REEL_ASSIGN_OR_RETURN(ActorReader actor_reader, ActorReader::Create(source, match.header));
  REEL_ASSIGN_OR_RETURN(std::vector<Event> events, source.Events({match.header.id}));
  REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster, source.Roster({match.header.id}));
  return OverviewRenderer(source, std::move(match), std::move(actor_reader), std::move(events),
                          roster, std::move(read_level));
}

absl::Status OverviewRenderer::SurveyAt(Tick tick, Tick until) {
  if (level_ && tick >= surveyed_.from && tick <= surveyed_.to) return absl::OkStatus();
  // The minutes around the clip show more of the level than the clip does, until the map changes.
  const Tick around = match_.header.TicksIn(kSurveySeconds);
  surveyed_ = {std::max<Tick>(0, tick - around), std::min(kMaxTick, until + around)};
  MatchHeader played{.map = match_.header.map, .map_version = match_.header.map_version};
  map_ = played.map;
  for (const Event& event : events_) {
    if (MapNamedBy(event).empty()) continue;
    const MatchHeader before = played;
    ChangeMap(event, played);
    if (played == before) continue;
    if (event.tick <= tick) {
      map_ = played.map;
      surveyed_.from = std::max(surveyed_.from, event.tick);
    } else {
      surveyed_.to = std::min(surveyed_.to, event.tick - 1);
    }
  }
  REEL_ASSIGN_OR_RETURN(level_,
                        LevelMap::Survey(*source_, match_.header.id, surveyed_, actor_reader_));
  floor_plans_.reset();
  if (actor_reader_.is_side_view()) return absl::OkStatus();
  REEL_ASSIGN_OR_RETURN(std::vector<Triangle> triangles, read_level_(tick));
  if (!triangles.empty()) floor_plans_.emplace(std::move(triangles), match_.header.axes, *level_);
  return absl::OkStatus();
}

absl::StatusOr<RenderedClip> OverviewRenderer::Render(const OverviewClip& clip,
                                                      VideoWriter& video) {
  Player player(*source_, {match_.header.id, clip.ticks.from, clip.ticks.to});
  SceneTracker scene(match_, events_, clip.subject);
  Painter painter(match_, styles_, clip, video.size(), actor_reader_.is_side_view());
  const auto actors_at = [&](double tick) {
    return actor_reader_.Read(player.timeline().At(tick));
  };
  std::optional<TickRange> shown;
  std::optional<double> subjects_height;
  while (true) {
    REEL_ASSIGN_OR_RETURN(const bool more, AdvanceBlocking(player, video.frame_seconds()));
    if (!more) return RenderedClip{*shown, player.damage()};
    // If the game skipped all of the clip's ticks, the player rests on the last before them.
    const double now = std::max(player.tick(), static_cast<double>(clip.ticks.from));
    const auto tick = static_cast<Tick>(now);
    shown = {shown ? shown->from : tick, tick};
    REEL_RETURN_IF_ERROR(SurveyAt(tick, clip.ticks.to));
    scene.Update(now, actors_at, *level_);
    const SceneTracker::TrackedActor* subject = scene.FindPlayer(clip.subject);
    if (subject != nullptr) subjects_height = subject->actor.height;
    const LevelMap& backdrop = floor_plans_ ? floor_plans_->At(subjects_height) : *level_;
    REEL_RETURN_IF_ERROR(video.Add(painter.Paint(scene, backdrop, map_).pixels()));
  }
}

absl::Status OverviewRenderer::RenderTitleCard(const std::string& heading, const OverviewClip& clip,
                                               VideoWriter& video) {
  Painter painter(match_, styles_, clip, video.size(), actor_reader_.is_side_view());
  const Canvas& card = painter.PaintTitleCard(heading);
  const int64_t frames = std::lround(kTitleCardSeconds / video.frame_seconds());
  for (int64_t i = 0; i < frames; ++i) REEL_RETURN_IF_ERROR(video.Add(card.pixels()));
  return absl::OkStatus();
}

}  // namespace reel
