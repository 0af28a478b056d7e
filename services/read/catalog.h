// The routes that give one response: a match's information, a page of a list, or a player's token.
#pragma once

#include "absl/status/statusor.h"

#include "reel/v1/catalog.pb.h"
#include "reel/v1/service.pb.h"
#include "services/node/request_context.h"

namespace reel {

absl::StatusOr<v1::MatchInfo> GetMatch(RequestContext& context, const v1::GetMatchRequest& request);
absl::StatusOr<v1::ListEventsResponse> ListEvents(RequestContext& context,
                                                  const v1::ListEventsRequest& request);
absl::StatusOr<v1::ListRosterResponse> ListRoster(RequestContext& context,
                                                  const v1::ListRosterRequest& request);
absl::StatusOr<v1::ListClipsResponse> ListClips(RequestContext& context,
                                                const v1::ListClipsRequest& request);

absl::StatusOr<v1::PlayerToken> MintPlayerToken(RequestContext& context,
                                                const v1::PlayerTokenRequest& request);

}  // namespace reel
