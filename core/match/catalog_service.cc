#include "core/match/catalog_service.h"

#include "core/match/highlights.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "core/match/wire.h"

namespace reel {

absl::StatusOr<MatchInfo> CatalogService::Info(const std::string& match) {
  REEL_RETURN_IF_ERROR(CheckName("the match's id", match));
  v1::GetMatchRequest request;
  request.set_match(match);
  REEL_ASSIGN_OR_RETURN(const v1::MatchInfo info, Ask(request));
  REEL_ASSIGN_OR_RETURN(MatchHeader header, UnpackHeader(info.packed_header()));
  return FromWire(std::move(header), info.summary());
}

absl::StatusOr<std::vector<Event>> CatalogService::Events(const EventQuery& query) {
  REEL_RETURN_IF_ERROR(CheckName("the match's id", query.match));
  REEL_RETURN_IF_ERROR(CheckLabel("the event type", query.type));
  REEL_RETURN_IF_ERROR(CheckLabel("the player", query.player));
  v1::ListEventsRequest request;
  request.set_match(query.match);
  request.set_type(query.type);
  request.set_player(query.player);
  std::vector<Event> events;
  do {
    REEL_ASSIGN_OR_RETURN(const v1::ListEventsResponse page, Ask(request));
    for (const v1::Event& event : page.events()) events.push_back(FromWire(event));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return events;
}

absl::StatusOr<std::vector<Highlight>> CatalogService::Highlights(const HighlightQuery& query) {
  REEL_RETURN_IF_ERROR(CheckName("the match's id", query.match));
  REEL_RETURN_IF_ERROR(Validate(query));
  v1::ListHighlightsRequest request = ToWire(query);
  std::vector<Highlight> highlights;
  do {
    REEL_ASSIGN_OR_RETURN(const v1::ListHighlightsResponse page, Ask(request, query.timeout));
    for (const v1::Highlight& highlight : page.highlights())
      highlights.push_back(FromWire(highlight));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return highlights;
}

absl::StatusOr<MatchPage> CatalogService::List(const MatchQuery& query) {
  REEL_RETURN_IF_ERROR(CheckLabel("the player", query.player));
  v1::ListMatchesRequest request;
  request.set_player(query.player);
  request.set_page_token(query.page_token);
  REEL_ASSIGN_OR_RETURN(const v1::ListMatchesResponse response, Ask(request));
  MatchPage page{.next = response.next_page_token()};
  for (const v1::ListMatchesResponse::Listing& listing : response.matches()) {
    page.matches.push_back(FromWire(FromWire(listing.header()), listing.summary()));
  }
  return page;
}

}  // namespace reel
