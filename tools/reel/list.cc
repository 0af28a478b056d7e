#include "core/base/status.h"
#include "core/base/text.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

absl::Status List(const Context& context, const std::string& player) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  Json json = Json::array();
  std::vector<std::vector<std::string>> rows = {
      {"MATCH", "GAME", "MAP", "LENGTH", "SIZE", "STATE"}};
  MatchPage page;
  do {
    REEL_ASSIGN_OR_RETURN(page, service->List({player, page.next}));
    for (const MatchInfo& match : page.matches) {
      json.push_back(ToJson(match));
      rows.push_back({match.header.id, match.header.game, match.header.map,
                      FormatMatchLength(match), FormatBytes(match.bytes),
                      std::string(Spell(match.state))});
    }
  } while (!page.next.empty());

  if (context.json) {
    PrintJson(json);
  } else if (json.empty()) {
    Warn(player.empty() ? "there are no matches yet; \"reel import\" adds one"
                        : "no match has player " + Quoted(player));
  } else {
    PrintTable(rows);
  }
  return absl::OkStatus();
}

}  // namespace

void AddList(Command& program, Context& context) {
  Command verb = context.AddVerb(program, "list", "List the matches, newest first");
  const auto player = std::make_shared<std::string>();
  verb.Add("--player", "PLAYER", *player, "Only those that this player was in");
  verb.Examples({"reel list", "reel list --data replays --json"});
  verb.Run([&context, player] { return List(context, *player); });
}

}  // namespace reel
