// The routes that give one response: a match's information, a page of a list, or a player's token.
#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "internal/cluster.pb.h"
#include "reel/v1/catalog.pb.h"
#include "reel/v1/service.pb.h"
#include "services/node/request_context.h"

namespace reel {

absl::StatusOr<v1::MatchInfo> GetMatch(RequestContext& context, const v1::GetMatchRequest& request);
// One shard's part of ListMatches.
absl::StatusOr<internal::ShardPage> ListShard(RequestContext& context, uint32_t shard,
                                              const v1::ListMatchesRequest& request);
absl::StatusOr<v1::ListEventsResponse> ListEvents(RequestContext& context,
                                                  const v1::ListEventsRequest& request);
absl::StatusOr<v1::ListRosterResponse> ListRoster(RequestContext& context,
                                                  const v1::ListRosterRequest& request);
absl::StatusOr<v1::ListClipsResponse> ListClips(RequestContext& context,
                                                const v1::ListClipsRequest& request);
// Gives nothing until the match has reached the tick that is asked for.
absl::StatusOr<std::optional<v1::ListHighlightsResponse>> ListHighlights(
    RequestContext& context, const v1::ListHighlightsRequest& request);

absl::StatusOr<v1::PlayerToken> MintPlayerToken(RequestContext& context,
                                                const v1::PlayerTokenRequest& request);

}  // namespace reel
