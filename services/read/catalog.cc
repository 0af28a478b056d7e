#include "services/read/catalog.h"

#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/query/requests.h"
#include "reel/limits.h"
#include "services/read/page.h"

namespace reel {

absl::StatusOr<v1::MatchInfo> GetMatch(RequestContext& context,
                                       const v1::GetMatchRequest& request) {
  REEL_ASSIGN_OR_RETURN(const auto match,
                        context.OpenMatch({Permission::kBrowse, request.match()}));
  v1::MatchInfo info;
  REEL_ASSIGN_OR_RETURN(*info.mutable_summary(), match->FullSummary(kMaxPlayerListBytes));
  REEL_ASSIGN_OR_RETURN(*info.mutable_packed_header(), match->PackedHeader());
  return info;
}

absl::StatusOr<v1::ListEventsResponse> ListEvents(RequestContext& context,
                                                  const v1::ListEventsRequest& request) {
  REEL_ASSIGN_OR_RETURN(const auto match,
                        context.OpenTracks({Permission::kBrowse, request.match()}));
  REEL_RETURN_IF_ERROR(match->Summary().status());
  REEL_RETURN_IF_ERROR(CheckIsIndexed(*match, request.type()));
  const EventQuery query{.type = request.type(), .player = request.player()};
  Page<v1::ListEventsResponse> page(request.page_size());
  REEL_RETURN_IF_ERROR(match->VisitEvents(
      request.page_token(), [&](std::string_view token, TrackId /*track*/, const v1::Event& event) {
        if (!Matches(query, FromWire(event))) return true;
        return page.Add(&v1::ListEventsResponse::add_events, event, token);
      }));
  return page.Finish();
}

absl::StatusOr<v1::ListRosterResponse> ListRoster(RequestContext& context,
                                                  const v1::ListRosterRequest& request) {
  REEL_ASSIGN_OR_RETURN(const auto match,
                        context.OpenTracks({Permission::kBrowse, request.match()}));
  if (!request.audience().empty()) {
    REEL_RETURN_IF_ERROR(CheckAudience(request.audience()));
    match->LimitTo(request.audience());
  }
  REEL_RETURN_IF_ERROR(match->Summary().status());
  Page<v1::ListRosterResponse> page(request.page_size());
  REEL_RETURN_IF_ERROR(
      match->VisitRoster(request.page_token(),
                         [&](std::string_view token, TrackId /*track*/, const v1::Player& change) {
                           return page.Add(&v1::ListRosterResponse::add_changes, change, token);
                         }));
  return page.Finish();
}

absl::StatusOr<v1::ListClipsResponse> ListClips(RequestContext& context,
                                                const v1::ListClipsRequest& request) {
  REEL_ASSIGN_OR_RETURN(const auto match, context.OpenMatch({Permission::kClips, request.match()}));
  REEL_RETURN_IF_ERROR(match->Summary().status());
  Page<v1::ListClipsResponse> page;
  REEL_RETURN_IF_ERROR(
      match->VisitClips(request.page_token(), [&](const internal::StoredClip& stored) {
        v1::SharedClip clip = stored.clip();
        clip.set_filtered(stored.has_own());
        return page.Add(&v1::ListClipsResponse::add_clips, clip, clip.name());
      }));
  return page.Finish();
}

absl::StatusOr<v1::PlayerToken> MintPlayerToken(RequestContext& context,
                                                const v1::PlayerTokenRequest& request) {
  constexpr double kAnHour = 3600;
  v1::PlayerToken minted;
  REEL_ASSIGN_OR_RETURN(*minted.mutable_token(),
                        context.MintForPlayer(request.match(), request.player(),
                                              request.has_seconds() ? request.seconds() : kAnHour));
  return minted;
}

}  // namespace reel
