#include "cli/sources/match_time.h"
#include "core/base/status.h"
#include "core/codec/clip_reader.h"
#include "core/query/requests.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct EventsFlags {
  std::string source;
  EventQuery query;
};

// Finds events by decoding the whole match, for a type that is kept out of the index.
absl::StatusOr<std::vector<Event>> DecodeEvents(const OpenedSource& opened, const EventQuery& query,
                                                std::vector<std::string>& damage) {
  std::vector<Event> events;
  if (!opened.info.ticks) return events;
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                        ClipReader::Open(opened.source->Read({opened.match()})));
  Step step;
  while (true) {
    REEL_ASSIGN_OR_RETURN(const bool more, reader->Next(step));
    if (!more) break;
    for (const Delta& delta : step.tracks) {
      for (const Event& event : delta.events()) {
        if (!Matches(query, event)) continue;
        events.push_back(event);
        events.back().tick = step.tick;
      }
    }
  }
  damage = opened.DamageIn(reader->clip().ticks, reader->damage());
  return events;
}

absl::Status Events(const Context& context, EventsFlags flags) {
  REEL_ASSIGN_OR_RETURN(const OpenedSource opened, context.OpenSource(flags.source));
  EventQuery& query = flags.query;
  query.match = opened.match();
  std::vector<std::string> damage = opened.info.damage;
  REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, opened.info.header.Indexes(query.type)
                                                             ? opened.source->Events(query)
                                                             : DecodeEvents(opened, query, damage));
  if (events.empty() && !query.player.empty()) {
    REEL_ASSIGN_OR_RETURN(const std::vector<Event> all, opened.source->Events({opened.match()}));
    REEL_RETURN_IF_ERROR(opened.CheckPlayer(query.player, all));
  }

  Json json = Json::array();
  std::vector<std::vector<std::string>> rows = {
      {"TIME", "TICK", "TYPE", "ACTOR", "TARGET", "DATA"}};
  for (const Event& event : events) {
    json.push_back(ToJson(event));
    const Json& data = json.back()["data"];
    rows.push_back({FormatMatchTime(opened.info, event.tick), std::to_string(event.tick),
                    event.type, event.actor, event.target, data.empty() ? "" : data.dump()});
  }
  if (context.json) {
    PrintJson(json);
  } else {
    PrintTable(rows);
  }
  return ReportDamage(damage);
}

}  // namespace

void AddEvents(Command& program, Context& context) {
  const auto flags = std::make_shared<EventsFlags>();
  Command verb = context.AddVerb(program, "events", "List a match's indexed events");
  verb.Add("SOURCE", "", flags->source, kSourceHelp).Required();
  verb.Add("--type", "TYPE", flags->query.type,
           "Only events of this type, even one that is not indexed");
  verb.Add("--player", "PLAYER", flags->query.player, "Only events with this actor or target");
  verb.Examples({"reel events final-3 --type kill --player ann"});
  verb.Run([&context, flags] { return Events(context, *flags); });
}

}  // namespace reel
