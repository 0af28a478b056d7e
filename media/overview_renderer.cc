#include "media/overview_renderer.h"

#include <algorithm>

#include "core/model/segments.h"
#include "media/advance_blocking.h"
#include "media/painter.h"
#include "reel/limits.h"

namespace reel {

absl::StatusOr<Overview> Overview::Open(Source& source, const std::string& id) {
  REEL_ASSIGN_OR_RETURN(MatchInfo match, source.Info(id));
  REEL_ASSIGN_OR_RETURN(Cast cast, Cast::Of(match.header));
  REEL_ASSIGN_OR_RETURN(std::vector<Event> events, source.Events({match.header.id}));
  REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster, source.Roster({match.header.id}));
  return Overview(source, std::move(match), std::move(cast), std::move(events), roster);
}

absl::Status Overview::SurveyAt(Tick tick, Tick until) {
  if (ground_ && tick >= surveyed_.from && tick <= surveyed_.to) return absl::OkStatus();
  // The minutes around the take show more of the level than it does, as far as the map is the same.
  const Tick around = match_.header.TicksIn(kSurveySeconds);
  surveyed_ = {std::max<Tick>(0, tick - around), std::min(kMaxTick, until + around)};
  std::string map = match_.header.map;
  map_ = map;
  for (const Event& event : events_) {
    const std::string next = MapNamedBy(event);
    if (next.empty() || next == std::exchange(map, next)) continue;
    if (event.tick <= tick) map_ = next;
    if (event.tick <= tick) surveyed_.from = std::max(surveyed_.from, event.tick);
    if (event.tick > tick) surveyed_.to = std::min(surveyed_.to, event.tick - 1);
  }
  REEL_ASSIGN_OR_RETURN(ground_, Ground::Survey(*source_, match_.header.id, surveyed_, cast_));
  return absl::OkStatus();
}

absl::StatusOr<Filmed> Overview::Film(const Take& take, Video& video) {
  Player player(*source_, {match_.header.id, take.ticks.from, take.ticks.to});
  Action action(match_, events_, take.subject);
  Painter painter(match_, lineup_, take, video.size(), cast_.side_on());
  const auto look = [&](double tick) { return cast_.In(player.timeline().At(tick)); };
  std::optional<TickRange> shown;
  while (true) {
    REEL_ASSIGN_OR_RETURN(const bool more, PlayOn(player, video.frame_seconds()));
    if (!more) return Filmed{*shown, player.damage()};
    // If the game skipped all of the take's ticks, the player rests on the last before them.
    const double now = std::max(player.tick(), static_cast<double>(take.ticks.from));
    const auto tick = static_cast<Tick>(now);
    shown = {shown ? shown->from : tick, tick};
    REEL_RETURN_IF_ERROR(SurveyAt(tick, take.ticks.to));
    action.Follow(now, look, *ground_);
    REEL_RETURN_IF_ERROR(video.Add(painter.Paint(action, *ground_, map_).pixels()));
  }
}

absl::Status Overview::FilmTitleCard(const std::string& heading, const Take& take, Video& video) {
  Painter painter(match_, lineup_, take, video.size(), cast_.side_on());
  const Canvas& card = painter.PaintTitleCard(heading);
  for (auto frames = std::lround(kTitleCardSeconds / video.frame_seconds()); frames > 0; --frames)
    REEL_RETURN_IF_ERROR(video.Add(card.pixels()));
  return absl::OkStatus();
}

}  // namespace reel
