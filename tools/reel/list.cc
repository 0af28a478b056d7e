#include "core/match/status.h"
#include "tools/reel/context.h"
#include "tools/reel/show.h"

namespace reel {
namespace {

absl::Status List(const Context& context) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  Json json = Json::array();
  std::vector<std::vector<std::string>> rows = {
      {"MATCH", "GAME", "MAP", "LENGTH", "SIZE", "STATE"}};
  MatchPage page;
  do {
    REEL_ASSIGN_OR_RETURN(page, service->List(page.next));
    for (const MatchInfo& match : page.matches) {
      json.push_back(ToJson(match));
      rows.push_back({match.header.id, match.header.game, match.header.map, ShowLength(match),
                      ShowBytes(match.bytes), std::string(Spell(match.state))});
    }
  } while (!page.next.empty());

  if (context.json) {
    PrintJson(json);
  } else if (json.empty()) {
    Warn("there are no matches yet; \"reel import\" adds one");
  } else {
    PrintTable(rows);
  }
  return absl::OkStatus();
}

}  // namespace

void AddList(Command& program, Context& context) {
  Command verb = context.AddVerb(program, "list", "List the matches, newest first");
  verb.Examples({"reel list", "reel list --data replays --json"});
  verb.Run([&context] { return List(context); });
}

}  // namespace reel
