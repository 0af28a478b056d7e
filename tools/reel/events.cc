#include "core/match/kill_cam.h"
#include "core/match/status.h"
#include "tools/reel/context.h"
#include "tools/reel/match_time.h"
#include "tools/reel/show.h"

namespace reel {
namespace {

struct EventsFlags {
  std::string source;
  EventQuery query;
};

absl::Status Events(const Context& context, EventsFlags options) {
  REEL_ASSIGN_OR_RETURN(const OpenedSource opened, context.OpenSource(options.source));
  options.query.match = opened.match();
  REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, opened.source->Events(options.query));
  if (events.empty() && !options.query.player.empty()) {
    REEL_ASSIGN_OR_RETURN(const std::vector<Event> all, opened.source->Events({opened.match()}));
    REEL_RETURN_IF_ERROR(CheckPlayer(opened.info, all, options.query.player));
  }

  Json json = Json::array();
  std::vector<std::vector<std::string>> rows = {
      {"TIME", "TICK", "TYPE", "ACTOR", "TARGET", "DATA"}};
  for (const Event& event : events) {
    json.push_back(ToJson(event));
    const Json& data = json.back()["data"];
    rows.push_back({ShowTime(opened.info, event.tick), std::to_string(event.tick), event.type,
                    event.actor, event.target, data.empty() ? "" : data.dump()});
  }
  context.json ? PrintJson(json) : PrintTable(rows);
  return ReportDamage(opened.info.damage);
}

}  // namespace

void AddEvents(Command& program, Context& context) {
  const auto options = std::make_shared<EventsFlags>();
  Command verb = context.AddVerb(program, "events", "List a match's indexed events");
  verb.Add("SOURCE", "", options->source, kSourceHelp).Required();
  verb.Add("--type", "TYPE", options->query.type, "Only events of this type");
  verb.Add("--player", "PLAYER", options->query.player, "Only events with this actor or target");
  verb.Examples({"reel events final-3 --type kill --player ann"});
  verb.Run([&context, options] { return Events(context, *options); });
}

}  // namespace reel
