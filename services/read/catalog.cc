#include "services/read/catalog.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"

#include "core/base/status.h"
#include "core/model/topics.h"
#include "core/model/wire.h"
#include "core/query/highlights.h"
#include "core/query/requests.h"
#include "reel/limits.h"
#include "services/read/page.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

// Whether the match's id, game, maps or players contain `search`, which must be in lower case.
absl::StatusOr<bool> Mentions(AuthorisedView& match, const v1::Header& header,
                              const std::string& search) {
  const auto has = [&](const std::string& text) {
    return absl::AsciiStrToLower(text).find(search) != std::string::npos;
  };
  bool found = has(header.id()) || has(header.game()) || has(header.map());
  const auto in_roster = [&](auto /*from*/, TrackId /*track*/, const v1::Player& change) {
    found = has(change.id()) || has(change.name());
    return !found;
  };
  const auto in_maps = [&](const Event& segment) {
    found = has(MapNamedBy(segment));
    return !found;
  };
  if (!found) REEL_RETURN_IF_ERROR(match.VisitRoster("", in_roster));
  if (!found) {
    REEL_RETURN_IF_ERROR(match.VisitTopic(topics::kMaps, 0, Direction::kForward, in_maps));
  }
  return found;
}

// The index of players may name one whom this caller must not see yet, or at all.
absl::StatusOr<bool> ShowsPlayer(AuthorisedView& match, const std::string& player) {
  bool found = false;
  const auto in_roster = [&](auto /*from*/, TrackId /*track*/, const v1::Player& change) {
    found = change.id() == player;
    return !found;
  };
  const auto in_events = [&](auto /*from*/, TrackId /*track*/, const v1::Event& event) {
    found = event.actor() == player || event.target() == player;
    return !found;
  };
  REEL_RETURN_IF_ERROR(match.VisitRoster("", in_roster));
  if (!found) REEL_RETURN_IF_ERROR(match.VisitEvents("", in_events));
  return found;
}

}  // namespace

absl::StatusOr<v1::MatchInfo> GetMatch(RequestContext& context,
                                       const v1::GetMatchRequest& request) {
  REEL_ASSIGN_OR_RETURN(const auto match,
                        context.OpenMatch({Permission::kBrowse, request.match()}));
  v1::MatchInfo info;
  REEL_ASSIGN_OR_RETURN(*info.mutable_summary(), match->FullSummary(kMaxPlayerListBytes));
  REEL_ASSIGN_OR_RETURN(*info.mutable_packed_header(), match->PackedHeader());
  return info;
}

absl::StatusOr<internal::ShardPage> ListShard(RequestContext& context, uint32_t shard,
                                              const v1::ListMatchesRequest& request) {
  Page<internal::ShardPage> page(request.page_size());
  const std::string search = absl::AsciiStrToLower(request.search());
  size_t searched = 0;
  const auto add = [&](std::string_view token, AuthorisedView& match) -> absl::StatusOr<bool> {
    if (searched == kMaxSearchedMatches) {
      page.StopAt(token);
      return false;
    }
    ++searched;

    internal::ShardPage::Item item;
    v1::ListMatchesResponse::Listing& listing = *item.mutable_listing();
    v1::Summary& summary = *listing.mutable_summary();
    REEL_ASSIGN_OR_RETURN(summary, match.Summary());
    if (!request.player().empty()) {
      REEL_ASSIGN_OR_RETURN(const bool shown, ShowsPlayer(match, request.player()));
      if (!shown) return true;
    }
    REEL_ASSIGN_OR_RETURN(*listing.mutable_header(), match.Listing());
    REEL_ASSIGN_OR_RETURN(const bool found, Mentions(match, listing.header(), search));
    if (!found) return true;
    summary.clear_pinned_clips();
    summary.clear_gaps();
    summary.clear_tracks();
    item.set_created_ms(match.created_ms());
    item.set_page_token(std::string(token));
    return page.Add(&internal::ShardPage::add_items, item, token);
  };
  REEL_RETURN_IF_ERROR(context.VisitMatches(shard, request.player(), request.page_token(), add));
  return page.Finish();
}

absl::StatusOr<v1::ListEventsResponse> ListEvents(RequestContext& context,
                                                  const v1::ListEventsRequest& request) {
  REEL_ASSIGN_OR_RETURN(const auto match,
                        context.OpenMatch({Permission::kBrowse, request.match()}));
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
                        context.OpenMatch({Permission::kBrowse, request.match()}));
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
        return page.Add(&v1::ListClipsResponse::add_clips, stored.clip(), stored.clip().name());
      }));
  return page.Finish();
}

absl::StatusOr<std::optional<v1::ListHighlightsResponse>> ListHighlights(
    RequestContext& context, const v1::ListHighlightsRequest& request) {
  REEL_ASSIGN_OR_RETURN(const auto match,
                        context.OpenMatch({Permission::kBrowse, request.match()}));
  HighlightQuery query = FromWire(request);
  if (!query.audience.empty()) match->LimitTo(query.audience);
  query.weights.insert(context.config().weights.begin(), context.config().weights.end());
  REEL_ASSIGN_OR_RETURN(const std::optional<std::vector<Highlight>> found,
                        FindHighlights(*match, query));
  if (!found) return std::nullopt;
  Page<v1::ListHighlightsResponse> page;
  for (uint64_t rank = keys::Number(request.page_token()); rank < found->size(); ++rank) {
    const bool added = page.Add(&v1::ListHighlightsResponse::add_highlights, ToWire((*found)[rank]),
                                keys::Join("", rank));
    if (!added) break;
  }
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
