// The routes that give JSON.
#include "services/read/catalog.h"

#include "absl/strings/ascii.h"

#include "core/query/highlights.h"
#include "core/json/json.h"
#include "core/base/status.h"
#include "core/model/wire.h"
#include "reel/limits.h"
#include "services/access/key.h"
#include "services/http/api.h"
#include "services/read/listing.h"

namespace reel {
namespace {

absl::StatusOr<std::string> PageToken(Target& target) {
  if (std::optional<std::string> token = FromBase64Url(target.Text("page_token")))
    return *std::move(token);
  return InvalidArgument("page_token is not one that this service gave");
}

Answer PageOf(const HttpCall& call, const Json& items, const std::string& next) {
  Answer answer = JsonAnswer(Dump(items));
  if (next.empty()) return answer;
  answer.head.headers.emplace_back(
      "Link", fmt::format(R"(<{}{}>; rel="next")", call.last_segment(),
                          call.target.QueryWith("page_token", ToBase64Url(next))));
  return answer;
}

}  // namespace

Answer JsonAnswer(std::string body) {
  return {.type = "application/json", .body = std::move(body)};
}

absl::StatusOr<Answer> GetMatches(const HttpCall& call) {
  v1::ListMatchesRequest request;
  request.set_player(call.target.Text("player"));
  request.set_search(call.target.Text("search"));
  request.set_page_size(call.target.Whole("page_size", kMaxPageSize).value_or(0));
  REEL_ASSIGN_OR_RETURN(*request.mutable_page_token(), PageToken(call.target));
  REEL_RETURN_IF_ERROR(call.target.Check());
  Answer answer;
  REEL_ASSIGN_OR_RETURN(answer.rest, ListMatches(call.caller, request));
  answer.then = [call](const std::string& bytes) {
    v1::ListMatchesResponse page;
    ParseQuietly(bytes, page);
    Json items = Json::array();
    for (const auto& listing : page.matches())
      items.push_back(ToJson(FromWire(FromWire(listing.header()), listing.summary())));
    return PageOf(call, items, page.next_page_token());
  };
  return answer;
}

absl::StatusOr<Answer> GetInfo(const HttpCall& call) {
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const auto match, call.caller.Show({Act::kBrowse, call.match()}));
  REEL_ASSIGN_OR_RETURN(const v1::Summary summary, match->FullSummary(kMostPlayerBytes));
  REEL_ASSIGN_OR_RETURN(const v1::Header listing, match->Listing());
  return JsonAnswer(Dump(ToFullJson(FromWire(FromWire(listing), summary))));
}

absl::StatusOr<Answer> GetHeader(const HttpCall& call) {
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const auto match, call.caller.Show({Act::kBrowse, call.match()}));
  REEL_ASSIGN_OR_RETURN(std::string packed, match->PackedHeader());
  return Answer{.type = "application/zstd", .body = std::move(packed)};
}

absl::StatusOr<Answer> GetEvents(const HttpCall& call) {
  v1::ListEventsRequest request;
  request.set_match(call.match());
  request.set_type(call.target.Text("type"));
  request.set_player(call.target.Text("player"));
  request.set_page_size(call.target.Whole("page_size", kMaxPageSize).value_or(0));
  REEL_ASSIGN_OR_RETURN(*request.mutable_page_token(), PageToken(call.target));
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const v1::ListEventsResponse page, ListEvents(call.caller, request));
  Json items = Json::array();
  for (const v1::Event& event : page.events()) items.push_back(ToJson(FromWire(event)));
  return PageOf(call, items, page.next_page_token());
}

absl::StatusOr<Answer> GetRoster(const HttpCall& call) {
  v1::ListRosterRequest request;
  request.set_match(call.match());
  request.set_audience(call.target.Text("audience"));
  request.set_page_size(call.target.Whole("page_size", kMaxPageSize).value_or(0));
  REEL_ASSIGN_OR_RETURN(*request.mutable_page_token(), PageToken(call.target));
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const v1::ListRosterResponse page, ListRoster(call.caller, request));
  Json items = Json::array();
  for (const v1::Player& change : page.changes()) items.push_back(ToJson(FromWire(change)));
  return PageOf(call, items, page.next_page_token());
}

absl::StatusOr<Answer> GetHighlights(const HttpCall& call) {
  v1::ListHighlightsRequest request;
  request.set_match(call.match());
  request.set_player(call.target.Text("player"));
  request.set_audience(call.target.Text("audience"));
  request.set_top(call.target.Whole("top", kMaxHighlights).value_or(0));
  REEL_ASSIGN_OR_RETURN(*request.mutable_page_token(), PageToken(call.target));
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const auto found, ListHighlights(call.caller, request));
  const v1::ListHighlightsResponse page = found.value_or(v1::ListHighlightsResponse());
  Json items = Json::array();
  for (const v1::Highlight& play : page.highlights())
    items.push_back(ToJson(call.match(), FromWire(play)));
  return PageOf(call, items, page.next_page_token());
}

absl::StatusOr<Answer> GetClips(const HttpCall& call) {
  v1::ListClipsRequest request;
  request.set_match(call.match());
  REEL_ASSIGN_OR_RETURN(*request.mutable_page_token(), PageToken(call.target));
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const v1::ListClipsResponse page, ListClips(call.caller, request));
  Json items = Json::array();
  for (const v1::SharedClip& clip : page.clips()) items.push_back(ToJson(FromWire(clip)));
  return PageOf(call, items, page.next_page_token());
}

}  // namespace reel
