#include "core/query/kill_cam.h"

#include <algorithm>
#include <map>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/checks.h"
#include "core/model/topics.h"
#include "core/query/match_view.h"
#include "reel/limits.h"

namespace reel {

absl::Status Validate(const KillCamRequest& request) {
  REEL_RETURN_IF_ERROR(CheckName("the victim", request.victim));
  if (request.exact && !request.at) return InvalidArgument("an exact kill cam needs a tick");
  if (request.at_seconds && (request.at || !(*request.at_seconds >= 0))) {
    return InvalidArgument("a kill cam's time is a tick, or else 0 s or more");
  }
  if (request.at) REEL_RETURN_IF_ERROR(CheckTick(*request.at));
  REEL_RETURN_IF_ERROR(CheckKillCamSeconds(request.seconds_before.value_or(0)));
  return CheckKillCamSeconds(request.seconds_after.value_or(0));
}

namespace {

// The ticks that are asked for around a death, whether or not the match has them.
TickRange TicksAround(const MatchHeader& header, Tick death, const KillCamRequest& request) {
  const KillCamRules& rules = header.kill_cams;
  const Tick before = header.TicksIn(request.seconds_before.value_or(rules.seconds_before));
  const Tick after = header.TicksIn(request.seconds_after.value_or(rules.seconds_after));
  return {std::max<Tick>(0, death - before), death + after};
}

// The death that the request asks for, if there is one. Of two equally near, it is the earlier.
absl::StatusOr<std::optional<Event>> FindDeath(MatchView& view, const KillCamRequest& request) {
  const std::string deaths = topics::DeathsOf(request.victim);
  if (!request.at) return view.Nearest(deaths, kMaxTick, Direction::kBackward);

  const Tick at = *request.at;
  REEL_ASSIGN_OR_RETURN(std::optional<Event> later, view.Nearest(deaths, at, Direction::kForward));
  if (later && later->tick == at) return later;
  if (request.exact) return std::nullopt;
  REEL_ASSIGN_OR_RETURN(std::optional<Event> earlier,
                        view.Nearest(deaths, at, Direction::kBackward));
  const bool later_is_nearer = later && (!earlier || later->tick - at < at - earlier->tick);
  return later_is_nearer ? later : earlier;
}

absl::Status ExplainNoDeath(MatchView& view, const MatchInfo& match,
                            const KillCamRequest& request) {
  REEL_ASSIGN_OR_RETURN(const std::optional<Event> another,
                        view.Nearest(topics::DeathsOf(request.victim), 0, Direction::kForward));
  if (!another) {
    REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster, view.Roster());
    REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, view.Events());
    REEL_RETURN_IF_ERROR(CheckPlayer(match.header.id, roster, events, request.victim));
  }
  return NotFound("player {} has no death {}in match {}", Quoted(request.victim),
                  request.exact ? fmt::format("on tick {} ", *request.at) : "",
                  Quoted(match.header.id));
}

// For a death on the tick that a segment starts: whether it belongs to the segment before.
absl::StatusOr<bool> EndsItsSegment(MatchView& view, const Event& death) {
  REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, view.EventsIn({death.tick, death.tick}));
  const auto found = std::ranges::find_if(events, [&](const Event& event) {
    return event.type == kKill && event.target == death.target;
  });
  return found != events.end() && SegmentFollows({found, events.end()});
}

absl::StatusOr<TickRange> KillCamTicks(MatchView& view, const MatchInfo& match, const Event& death,
                                       const KillCamRequest& request) {
  const TickRange recorded = match.ticks.value_or(TickRange{death.tick, death.tick});
  TickRange ticks = TicksAround(match.header, death.tick, request);
  ticks.from = std::max(ticks.from, recorded.from);
  ticks.to = std::min(ticks.to, match.state == MatchState::kLive ? kMaxTick : recorded.to);

  bool shares_tick = false;
  const auto stop_at = [&](const Event& segment) {
    if (segment.tick < death.tick) ticks.from = segment.tick;
    if (segment.tick == death.tick) shares_tick = true;
    if (segment.tick > death.tick) ticks.to = std::min(ticks.to, segment.tick - 1);
    return segment.tick <= death.tick;
  };
  REEL_RETURN_IF_ERROR(
      view.VisitTopic(topics::kSegments, ticks.from, Direction::kForward, stop_at));
  if (!shares_tick) return ticks;

  REEL_ASSIGN_OR_RETURN(const bool is_last, EndsItsSegment(view, death));
  return is_last ? TickRange{ticks.from, death.tick} : TickRange{death.tick, ticks.to};
}

}  // namespace

absl::StatusOr<std::optional<KillCamPlan>> PlanKillCam(MatchView& view, const MatchInfo& match,
                                                       KillCamRequest request) {
  REEL_RETURN_IF_ERROR(Validate(request));
  const Tick first = match.ticks ? match.ticks->from : 0;
  if (request.at_seconds) {
    request.at = std::min(kMaxTick, first + match.header.TicksIn(*request.at_seconds));
  }
  const bool reached = !request.at || (match.ticks && match.ticks->to >= *request.at);
  if (!reached && match.state == MatchState::kLive) return std::nullopt;

  REEL_ASSIGN_OR_RETURN(const std::optional<Event> death, FindDeath(view, request));
  if (!death) return ExplainNoDeath(view, match, request);
  REEL_ASSIGN_OR_RETURN(const TickRange ticks, KillCamTicks(view, match, *death, request));
  return KillCamPlan{*death, ticks};
}

absl::Status CheckPlayer(const std::string& match, std::span<const RosterEntry> roster,
                         std::span<const Event> events, std::string_view player) {
  std::map<std::string_view, std::string_view> known;  // Each id, with its latest name.
  for (const RosterEntry& entry : roster) known[entry.player] = entry.name;
  for (const Event& event : events) {
    known.try_emplace(event.actor);
    known.try_emplace(event.target);
  }
  known.erase("");
  if (known.contains(player)) return absl::OkStatus();

  // Where ids say nothing, a name is what people know and type.
  for (const auto& [id, name] : known) {
    if (name.empty() || name != player) continue;
    return NotFound("match {} has no player with the id {}; the one with that name is {}",
                    Quoted(match), Quoted(player), Quoted(id));
  }

  constexpr size_t kShown = 16;
  std::string names;
  size_t shown = 0;
  for (const auto& [id, name] : known) {
    if (shown == kShown) break;
    ++shown;
    names += (names.empty() ? "; its players are " : ", ") + Quoted(id);
  }
  if (known.size() > kShown) names += fmt::format(" and {} more", known.size() - kShown);
  return NotFound("match {} has no player {}{}", Quoted(match), Quoted(player), names);
}

}  // namespace reel
