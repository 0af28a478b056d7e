// The HTTP routes that list and describe matches. All but GetHeader give JSON.
#include "absl/strings/ascii.h"

#include "core/base/status.h"
#include "core/json/json.h"
#include "core/model/checks.h"
#include "core/model/tags.h"
#include "core/model/wire.h"
#include "core/query/highlights.h"
#include "core/query/requests.h"
#include "reel/limits.h"
#include "services/access/key.h"
#include "services/config/time_text.h"
#include "services/http/api.h"
#include "services/read/catalog.h"
#include "services/read/highlights.h"
#include "services/read/list_changes.h"
#include "services/read/list_matches.h"

namespace reel {
namespace {

absl::StatusOr<std::string> PageToken(RequestTarget& target) {
  if (std::optional<std::string> token = FromBase64Url(target.Token("page_token"))) {
    return *std::move(token);
  }
  return InvalidArgument("page_token is not one that this service gave");
}

HttpResponse PageOf(const HttpCall& call, const Json& items, const std::string& next) {
  HttpResponse response = JsonResponse(Dump(items));
  if (next.empty()) return response;
  response.head.headers.emplace_back(
      "Link", fmt::format(R"(<{}{}>; rel="next")", call.last_segment(),
                          call.target.QueryWith("page_token", ToBase64Url(next))));
  return response;
}

absl::StatusOr<MatchQuery> MatchQueryOf(const HttpCall& call) {
  RequestTarget& target = call.target;
  MatchQuery query{.player = target.Text("player"),
                   .search = target.Text("search"),
                   .game = target.Text("game"),
                   .map = target.Text("map")};
  REEL_ASSIGN_OR_RETURN(query.tags, ParseTags(target.All("tag")));
  const int64_t now_ms = call.context.node().wall_ms();
  REEL_ASSIGN_OR_RETURN(query.since_ms, ParseWhen(target.Text("since"), Bound::kSince, now_ms));
  REEL_ASSIGN_OR_RETURN(query.until_ms, ParseWhen(target.Text("until"), Bound::kUntil, now_ms));
  return query;
}

absl::StatusOr<HttpResponse> StartListing(const HttpCall& call, MatchQuery query,
                                          Json (*item_of)(const MatchInfo& match)) {
  query.page_size = call.target.Integer("page_size", kMaxPageSize).value_or(0);
  REEL_ASSIGN_OR_RETURN(query.page_token, PageToken(call.target));
  REEL_RETURN_IF_ERROR(call.target.Check());
  HttpResponse response;
  REEL_ASSIGN_OR_RETURN(response.reply, ListMatches(call.context, ToWire(query)));
  response.convert = [call, item_of](const std::string& bytes) {
    v1::ListMatchesResponse page;
    ParseQuietly(bytes, page);
    Json items = Json::array();
    for (const auto& listing : page.matches()) {
      items.push_back(item_of(FromWire(FromWire(listing.header()), listing.summary())));
    }
    return PageOf(call, items, page.next_page_token());
  };
  return response;
}

}  // namespace

HttpResponse JsonResponse(std::string body) {
  return {.type = "application/json", .body = std::move(body)};
}

absl::StatusOr<HttpResponse> GetMatches(const HttpCall& call) {
  REEL_ASSIGN_OR_RETURN(MatchQuery query, MatchQueryOf(call));
  return StartListing(call, std::move(query), ToJson);
}

absl::StatusOr<HttpResponse> GetLinks(const HttpCall& call) {
  REEL_RETURN_IF_ERROR(CheckName("the match's id", call.match()));
  return StartListing(call, {.links_of = call.match()}, LinkToJson);
}

absl::StatusOr<HttpResponse> GetChanges(const HttpCall& call) {
  v1::ListChangesRequest request;
  request.set_after(call.target.Token("after"));
  request.set_page_size(call.target.Integer("page_size", kMaxPageSize).value_or(0));
  request.set_wait_seconds(call.target.Integer("wait", kMaxChangesWaitSeconds).value_or(0));
  REEL_RETURN_IF_ERROR(call.target.Check());
  HttpResponse response;
  REEL_ASSIGN_OR_RETURN(response.reply, ListChanges(call.context, request));
  response.convert = [](const std::string& bytes) {
    v1::ListChangesResponse page;
    ParseQuietly(bytes, page);
    Json items = Json::array();
    for (const v1::Change& change : page.changes()) items.push_back(ToJson(FromWire(change)));
    return JsonResponse(Dump(items));
  };
  return response;
}

absl::StatusOr<HttpResponse> GetInfo(const HttpCall& call) {
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const auto match,
                        call.context.OpenMatch({Permission::kBrowse, call.match()}));
  REEL_ASSIGN_OR_RETURN(const v1::Summary summary, match->FullSummary(kMaxPlayerListBytes));
  REEL_ASSIGN_OR_RETURN(const v1::Header listing, match->Listing());
  return JsonResponse(Dump(ToFullJson(FromWire(FromWire(listing), summary))));
}

absl::StatusOr<HttpResponse> GetHeader(const HttpCall& call) {
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const auto match,
                        call.context.OpenMatch({Permission::kBrowse, call.match()}));
  REEL_ASSIGN_OR_RETURN(std::string packed, match->PackedHeader());
  return HttpResponse{.type = "application/zstd", .body = std::move(packed)};
}

absl::StatusOr<HttpResponse> GetEvents(const HttpCall& call) {
  v1::ListEventsRequest request;
  request.set_match(call.match());
  request.set_type(call.target.Text("type"));
  request.set_player(call.target.Text("player"));
  request.set_page_size(call.target.Integer("page_size", kMaxPageSize).value_or(0));
  REEL_ASSIGN_OR_RETURN(*request.mutable_page_token(), PageToken(call.target));
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const v1::ListEventsResponse page, ListEvents(call.context, request));
  Json items = Json::array();
  for (const v1::Event& event : page.events()) items.push_back(ToJson(FromWire(event)));
  return PageOf(call, items, page.next_page_token());
}

absl::StatusOr<HttpResponse> GetRoster(const HttpCall& call) {
  v1::ListRosterRequest request;
  request.set_match(call.match());
  request.set_audience(call.target.Text("audience"));
  request.set_page_size(call.target.Integer("page_size", kMaxPageSize).value_or(0));
  REEL_ASSIGN_OR_RETURN(*request.mutable_page_token(), PageToken(call.target));
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const v1::ListRosterResponse page, ListRoster(call.context, request));
  Json items = Json::array();
  for (const v1::Player& change : page.changes()) items.push_back(ToJson(FromWire(change)));
  return PageOf(call, items, page.next_page_token());
}

absl::StatusOr<HttpResponse> GetHighlights(const HttpCall& call) {
  v1::ListHighlightsRequest request;
  request.set_match(call.match());
  request.set_player(call.target.Text("player"));
  request.set_audience(call.target.Text("audience"));
  request.set_top(call.target.Integer("top", kMaxHighlights).value_or(0));
  REEL_ASSIGN_OR_RETURN(*request.mutable_page_token(), PageToken(call.target));
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const auto found, ListHighlights(call.context, request));
  const v1::ListHighlightsResponse page = found.value_or(v1::ListHighlightsResponse());
  Json items = Json::array();
  for (const v1::Highlight& play : page.highlights()) {
    items.push_back(ToJson(call.match(), FromWire(play)));
  }
  return PageOf(call, items, page.next_page_token());
}

absl::StatusOr<HttpResponse> GetClips(const HttpCall& call) {
  v1::ListClipsRequest request;
  request.set_match(call.match());
  REEL_ASSIGN_OR_RETURN(*request.mutable_page_token(), PageToken(call.target));
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const v1::ListClipsResponse page, ListClips(call.context, request));
  Json items = Json::array();
  for (const v1::SharedClip& clip : page.clips()) items.push_back(ToJson(FromWire(clip)));
  return PageOf(call, items, page.next_page_token());
}

}  // namespace reel
