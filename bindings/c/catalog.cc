// What a source knows of its matches without playing them.
#include "bindings/c/catalog.h"

#include "absl/strings/escaping.h"

#include "bindings/c/lists.h"
#include "bindings/c/sources.h"

namespace reel::c {

extern "C" {

reel_result reel_list_matches(reel_source* service, const char* player, const char* page,
                              reel_list** matches) {
  return MakeHandle(matches, [&]() -> ListResult {
    REEL_ASSIGN_OR_RETURN(Service* const catalog,
                          ServiceOf(service, "holds one match; see reel_find_match"));
    // A token is bytes, which may include zeros, so C is given it in Base64.
    MatchQuery query{.player = Text(player)};
    if (!absl::WebSafeBase64Unescape(Text(page), &query.page_token)) {
      return InvalidArgument("the page is not one that reel_next_page gave");
    }
    REEL_ASSIGN_OR_RETURN(MatchPage found, catalog->List(query));
    std::unique_ptr<reel_list> list = NewList(std::move(found.matches));
    list->next_page = absl::WebSafeBase64Escape(found.next);
    return list;
  });
}

const char* reel_next_page(const reel_list* matches) {
  return matches != nullptr && !matches->next_page.empty() ? matches->next_page.c_str() : nullptr;
}

reel_result reel_find_match(reel_source* source, const char* match, reel_list** matches) {
  return QuerySource(source, matches, [&](Source& from) -> absl::StatusOr<std::vector<MatchInfo>> {
    REEL_ASSIGN_OR_RETURN(MatchInfo info, from.Info(Text(match)));
    return std::vector{std::move(info)};
  });
}

reel_result reel_list_events(reel_source* source, const char* match, const char* type,
                             const char* player, reel_list** events) {
  return QuerySource(source, events, [&](Source& from) {
    return from.Events({.match = Text(match), .type = Text(type), .player = Text(player)});
  });
}

reel_result reel_list_roster(reel_source* source, const char* match, const char* audience,
                             reel_list** roster) {
  return QuerySource(source, roster, [&](Source& from) {
    return from.Roster({.match = Text(match), .audience = Text(audience)});
  });
}

reel_result reel_list_clips(reel_source* service, const char* match, reel_list** clips) {
  return MakeHandle(clips, [&]() -> ListResult {
    REEL_ASSIGN_OR_RETURN(Service* const catalog, ServiceOf(service, "has no shared clips"));
    REEL_ASSIGN_OR_RETURN(std::vector<SharedClip> found, catalog->Clips(Text(match)));
    return NewList(std::move(found));
  });
}

}  // extern "C"
}  // namespace reel::c
