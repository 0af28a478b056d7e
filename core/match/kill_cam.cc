#include "core/match/kill_cam.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/match/checks.h"
#include "core/match/match_view.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "reel/limits.h"

namespace reel {

absl::Status Validate(const KillCamRequest& request) {
  REEL_RETURN_IF_ERROR(CheckName("the victim", request.victim));
  if (request.exact && !request.at) return InvalidArgument("an exact kill cam needs a tick");
  if (request.at_seconds && (request.at || !(*request.at_seconds >= 0)))
    return InvalidArgument("a kill cam's time is a tick, or else 0 s or more");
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

// The death that the request asks for; of two equally near, the earlier. `events` are in order.
absl::StatusOr<Event> FindDeath(const MatchInfo& match, std::span<const Event> events,
                                const KillCamRequest& request) {
  const Event* best = nullptr;
  for (const Event& event : events) {
    if (event.type != kKill || event.target != request.victim) continue;
    if (request.exact && event.tick != request.at) continue;
    if (best == nullptr || !request.at ||
        std::abs(event.tick - *request.at) < std::abs(best->tick - *request.at)) {
      best = &event;
    }
  }
  if (best != nullptr) return *best;
  REEL_RETURN_IF_ERROR(CheckPlayer(match, events, request.victim));
  return NotFound("player {} has no death {}in match {}", Quoted(request.victim),
                  request.exact ? fmt::format("on tick {} ", *request.at) : "",
                  Quoted(match.header.id));
}

TickRange KillCamTicks(const MatchInfo& match, std::span<const Event> events, Tick death,
                       const KillCamRequest& request) {
  const TickRange recorded = match.ticks.value_or(TickRange{death, death});
  TickRange ticks = TicksAround(match.header, death, request);
  ticks.from = std::max(ticks.from, recorded.from);
  ticks.to = std::min(ticks.to, match.state == MatchState::kLive ? kMaxTick : recorded.to);
  for (const Event& event : events) {
    if (event.type != kSegment) continue;
    if (event.tick <= death) {
      ticks.from = std::max(ticks.from, event.tick);
    } else {
      ticks.to = std::min(ticks.to, event.tick - 1);
    }
  }
  return ticks;
}

}  // namespace

absl::StatusOr<std::optional<KillCamPlan>> PlanKillCam(MatchView& view, const MatchInfo& match,
                                                       KillCamRequest request) {
  REEL_RETURN_IF_ERROR(Validate(request));
  const Tick first = match.ticks ? match.ticks->from : 0;
  if (request.at_seconds)
    request.at = std::min(kMaxTick, first + match.header.TicksIn(*request.at_seconds));
  const bool reached = !request.at || (match.ticks && match.ticks->to >= *request.at);
  if (!reached && match.state == MatchState::kLive) return std::nullopt;

  std::vector<Event> events;
  absl::StatusOr<Event> death;
  if (request.exact) {
    REEL_ASSIGN_OR_RETURN(events, view.EventsIn(TicksAround(match.header, *request.at, request)));
    death = FindDeath(match, events, request);
  }
  // It takes them all to find the nearest death, or to say what is wrong.
  if (!death.ok()) {
    REEL_ASSIGN_OR_RETURN(events, view.Events());
    death = FindDeath(match, events, request);
  }
  REEL_RETURN_IF_ERROR(death.status());
  return KillCamPlan{*death, KillCamTicks(match, events, death->tick, request)};
}

absl::Status CheckPlayer(const MatchInfo& match, std::span<const Event> events,
                         std::string_view player) {
  std::set<std::string_view> known;
  for (const RosterEntry& entry : match.players) known.insert(entry.player);
  for (const Event& event : events) known.insert({event.actor, event.target});
  known.erase("");
  if (known.contains(player)) return absl::OkStatus();

  constexpr size_t kShown = 16;
  std::string names;
  for (size_t count = 0; const std::string_view name : known) {
    if (count++ == kShown) break;
    names += (names.empty() ? "; its players are " : ", ") + Quoted(name);
  }
  if (known.size() > kShown) names += fmt::format(" and {} more", known.size() - kShown);
  return NotFound("match {} has no player {}{}", Quoted(match.header.id), Quoted(player), names);
}

}  // namespace reel
