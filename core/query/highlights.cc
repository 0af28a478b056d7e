#include "core/query/highlights.h"

#include <cmath>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/audience.h"
#include "core/model/checks.h"
#include "core/model/wire.h"
#include "core/query/kill_cam.h"
#include "reel/limits.h"

namespace reel {

absl::Status Validate(const HighlightQuery& query) {
  REEL_RETURN_IF_ERROR(CheckLabel("the player", query.player));
  if (query.top < 1 || query.top > kMaxHighlights) {
    return InvalidArgument("from 1 to {} highlights may be asked for, not {}", kMaxHighlights,
                           query.top);
  }
  if (query.through) REEL_RETURN_IF_ERROR(CheckTick(*query.through));
  if (!query.audience.empty()) REEL_RETURN_IF_ERROR(CheckAudience(query.audience));
  for (const auto& [type, weight] : query.weights) {
    REEL_RETURN_IF_ERROR(CheckName("an event type", type));
    if (!(std::abs(weight) <= kMaxWeight)) {
      return InvalidArgument("the weight of {} is {}, and must be within ±{}", Quoted(type), weight,
                             kMaxWeight);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<std::vector<Highlight>>> FindHighlights(MatchView& match,
                                                                     const HighlightQuery& query) {
  REEL_RETURN_IF_ERROR(Validate(query));
  REEL_ASSIGN_OR_RETURN(const v1::Summary summary, match.Summary());
  const bool reached =
      !query.through || (summary.has_ticks() && summary.ticks().to() >= *query.through);
  if (!reached && summary.state() == v1::Summary::STATE_LIVE) return std::nullopt;

  REEL_ASSIGN_OR_RETURN(const v1::Header listing, match.Listing());
  const MatchInfo info = FromWire(FromWire(listing), summary);
  REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, match.Events());
  REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster, match.Roster());
  if (!query.player.empty()) {
    REEL_RETURN_IF_ERROR(CheckPlayer(info.header.id, roster, events, query.player));
  }
  return RankHighlights(info, events, roster, query);
}

v1::ListHighlightsRequest ToWire(const HighlightQuery& query) {
  v1::ListHighlightsRequest wire;
  wire.set_match(query.match);
  wire.set_player(query.player);
  wire.set_top(query.top);
  wire.set_audience(query.audience);
  wire.mutable_weights()->insert(query.weights.begin(), query.weights.end());
  if (query.through) wire.set_through_tick(*query.through);
  return wire;
}

HighlightQuery FromWire(const v1::ListHighlightsRequest& wire) {
  HighlightQuery query{.match = wire.match(),
                       .player = wire.player(),
                       .weights = {wire.weights().begin(), wire.weights().end()},
                       .audience = wire.audience()};
  if (wire.top() > 0) query.top = wire.top();
  if (wire.has_through_tick()) query.through = wire.through_tick();
  return query;
}

v1::Highlight ToWire(const Highlight& highlight) {
  v1::Highlight wire;
  wire.set_player(highlight.player);
  *wire.mutable_ticks() = ToWire(highlight.ticks);
  wire.set_score(highlight.score);
  wire.set_title(highlight.title);
  for (const Event& event : highlight.events) *wire.add_events() = ToWire(event);
  return wire;
}

Highlight FromWire(const v1::Highlight& wire) {
  Highlight highlight{wire.player(), FromWire(wire.ticks()), wire.score(), wire.title()};
  for (const v1::Event& event : wire.events()) highlight.events.push_back(FromWire(event));
  return highlight;
}

}  // namespace reel
