// A match's best plays, from a source or from what a game server remembers.
#include "core/query/highlights.h"

#include <algorithm>

#include "bindings/c/catalog.h"
#include "core/model/checks.h"

namespace reel::c {
namespace {

absl::StatusOr<HighlightQuery> ToHighlightQuery(const char* match,
                                                const reel_highlight_query* options) {
  REEL_ASSIGN_OR_RETURN(const reel_highlight_query given, ReadStruct(options));
  if (given.top < 0) return InvalidArgument("{} is not a number of highlights", given.top);
  HighlightQuery query{
      .match = Text(match), .player = Text(given.player), .audience = Text(given.audience)};
  if (given.top > 0) query.top = given.top;
  if (given.through > 0) query.through = given.through;
  REEL_RETURN_IF_ERROR(SetTimeout(query.timeout, given.timeout_seconds));
  REEL_ASSIGN_OR_RETURN(const auto weights, ToSpan(given.weights, given.weight_count, "weights"));
  for (const reel_weight& weight : weights) query.weights[Text(weight.type)] = weight.weight;
  return query;
}

// The structs are as far apart as the first one's size says, which need not be this library's.
template <class Struct>
absl::StatusOr<std::vector<Struct>> ReadStructs(const Struct* first, size_t count,
                                                std::string_view what) {
  REEL_RETURN_IF_ERROR(ToSpan(first, count, what).status());
  std::vector<Struct> structs;
  for (size_t i = 0; i < count; ++i) {
    const char* const item = reinterpret_cast<const char*>(first) + i * first->size;
    REEL_ASSIGN_OR_RETURN(structs.emplace_back(),
                          ReadStruct(reinterpret_cast<const Struct*>(item)));
  }
  return structs;
}

absl::StatusOr<std::vector<Event>> EventsOf(const reel_match_log& log) {
  REEL_ASSIGN_OR_RETURN(const auto given, ReadStructs(log.events, log.event_count, "events"));
  std::vector<Event> events;
  for (const reel_event& event : given) {
    REEL_RETURN_IF_ERROR(CheckTick(event.tick));
    REEL_RETURN_IF_ERROR(CheckName("an event type", Text(event.type)));
    events.push_back({event.tick, Text(event.type), Text(event.actor), Text(event.target)});
    if (event.has_weight != 0) events.back().weight = event.weight;
  }
  if (!std::ranges::is_sorted(events, {}, &Event::tick)) {
    return InvalidArgument("the events are not in order of tick");
  }
  return events;
}

absl::StatusOr<std::vector<RosterEntry>> RosterOf(const reel_match_log& log) {
  REEL_ASSIGN_OR_RETURN(const auto given,
                        ReadStructs(log.roster, log.roster_count, "roster's entries"));
  std::vector<RosterEntry> roster;
  for (const reel_roster_entry& entry : given) {
    REEL_RETURN_IF_ERROR(CheckTick(entry.since));
    roster.push_back(
        {Text(entry.player), Text(entry.name), Text(entry.team), entry.since, entry.is_away != 0});
  }
  if (!std::ranges::is_sorted(roster, {}, &RosterEntry::since)) {
    return InvalidArgument("the roster is not in order of tick");
  }
  return roster;
}

}  // namespace

extern "C" {

reel_result reel_list_highlights(reel_source* source, const char* match,
                                 const reel_highlight_query* query, reel_list** highlights) {
  return QuerySource(
      source, highlights, [&](Source& from) -> absl::StatusOr<std::vector<Highlight>> {
        REEL_ASSIGN_OR_RETURN(const HighlightQuery wanted, ToHighlightQuery(match, query));
        return from.Highlights(wanted);
      });
}

reel_result reel_rank_highlights(const reel_match_log* log, const reel_highlight_query* query,
                                 reel_list** highlights) {
  return MakeHandle(highlights, [&]() -> ListResult {
    REEL_ASSIGN_OR_RETURN(const reel_match_log given, ReadStruct(log));
    REEL_RETURN_IF_ERROR(CheckTickRate(given.tick_rate));
    REEL_RETURN_IF_ERROR(CheckTick(given.ticks.from));
    REEL_RETURN_IF_ERROR(CheckTick(given.ticks.to));
    REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, EventsOf(given));
    REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster, RosterOf(given));
    REEL_ASSIGN_OR_RETURN(const HighlightQuery wanted, ToHighlightQuery(nullptr, query));
    REEL_RETURN_IF_ERROR(Validate(wanted));
    const MatchInfo match{.header = {.tick_rate = given.tick_rate},
                          .ticks = TickRange{given.ticks.from, given.ticks.to}};
    return NewList(RankHighlights(match, events, roster, wanted));
  });
}

}  // extern "C"
}  // namespace reel::c
