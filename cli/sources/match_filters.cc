#include "cli/sources/match_filters.h"

#include <utility>

#include "core/base/status.h"
#include "core/model/tags.h"
#include "core/port/wall_clock.h"
#include "services/config/time_text.h"

namespace reel {
namespace {

template <class T>
absl::StatusOr<T> AsOption(std::string_view option, absl::StatusOr<T> value) {
  return value.ok() ? std::move(value) : WrongUsage(Message(At(option, value.status())));
}

}  // namespace

void MatchFilters::AddTo(Command& command) {
  command.Add("--tag", "KEY=VALUE", tags, "Only matches with this tag; give it again for more");
  command.Add("--game", "GAME", game, "Only matches of this game");
  command.Add("--map", "MAP", map, "Only matches that were on this map");
  command.Add("--since", "WHEN", since,
              "Only matches played since a date, as in 2026-03-01, or a length ago, as in 7d");
  command.Add("--until", "WHEN", until, "Only matches played until then; a date includes its day");
  command.Add(
      "--search", "WORDS", search,
      "Only matches with each word in their id, game or maps, or in a player's id or names");
  command.Add("--limit", "N", limit, "Only the N most recent of those matches").Between(1, 1e9);
}

bool MatchFilters::given() const {
  return !tags.empty() || !(game + map + since + until + search).empty() || limit > 0;
}

absl::StatusOr<MatchQuery> MatchFilters::Query() const {
  MatchQuery query{.player = player, .search = search, .game = game, .map = map};
  const int64_t now_ms = UnixMilliseconds();
  REEL_ASSIGN_OR_RETURN(query.tags, AsOption("--tag", ParseTags(tags)));
  REEL_ASSIGN_OR_RETURN(query.since_ms,
                        AsOption("--since", ParseWhen(since, Bound::kSince, now_ms)));
  REEL_ASSIGN_OR_RETURN(query.until_ms,
                        AsOption("--until", ParseWhen(until, Bound::kUntil, now_ms)));
  return query;
}

absl::StatusOr<std::vector<MatchInfo>> ListAll(Service& service, MatchQuery query, size_t limit) {
  std::vector<MatchInfo> matches;
  do {
    if (limit > 0) query.page_size = limit - matches.size();
    REEL_ASSIGN_OR_RETURN(MatchPage page, service.List(query));
    for (MatchInfo& match : page.matches) matches.push_back(std::move(match));
    query.page_token = page.next;
  } while (!query.page_token.empty() && (limit == 0 || matches.size() < limit));
  return matches;
}

absl::StatusOr<std::vector<MatchInfo>> ListAll(Service& service, const MatchFilters& filters) {
  REEL_ASSIGN_OR_RETURN(MatchQuery query, filters.Query());
  return ListAll(service, std::move(query), filters.limit);
}

}  // namespace reel
