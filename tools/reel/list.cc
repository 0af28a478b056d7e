#include "cli/sources/match_filters.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "services/config/time_text.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

std::string WhyNoMatches(const MatchFilters& filters) {
  if (filters.given()) return "no match passes those filters";
  if (!filters.player.empty()) return "no match has player " + Quoted(filters.player);
  return "there are no matches yet; \"reel import\" adds one";
}

absl::Status List(const Context& context, const MatchFilters& filters) {
  REEL_RETURN_IF_ERROR(filters.Query().status());
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  REEL_ASSIGN_OR_RETURN(const std::vector<MatchInfo> matches, ListAll(*service, filters));
  if (context.json) {
    Json json = Json::array();
    for (const MatchInfo& match : matches) json.push_back(ToJson(match));
    PrintJson(json);
  } else if (matches.empty()) {
    Warn(WhyNoMatches(filters));
  } else {
    std::vector<std::vector<std::string>> rows = {
        {"MATCH", "GAME", "MAP", "LENGTH", "SIZE", "STATE", "PLAYED (UTC)"}};
    for (const MatchInfo& match : matches) {
      rows.push_back({match.header.id, match.header.game, match.header.map,
                      FormatMatchLength(match), FormatBytes(match.bytes),
                      std::string(Spell(match.state)),
                      match.played_ms != 0 ? FormatWhen(match.played_ms) : ""});
    }
    PrintTable(rows);
  }
  return absl::OkStatus();
}

}  // namespace

void AddList(Command& program, Context& context) {
  Command verb = context.AddVerb(program, "list", "Find matches, the most recently played first");
  const auto filters = std::make_shared<MatchFilters>();
  verb.Add("--player", "PLAYER", filters->player, "Only matches that this player was in");
  filters->AddTo(verb);
  verb.Examples({"reel list --data replays --json",
                 "reel list --tag mode=ranked --map yard --since 7d",
                 "reel list --search 'ann yard' --limit 20"});
  verb.Run([&context, filters] { return List(context, *filters); });
}

}  // namespace reel
