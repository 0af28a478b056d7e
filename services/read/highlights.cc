#include "services/read/highlights.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/query/highlights.h"
#include "core/query/requests.h"
#include "reel/limits.h"
#include "services/read/page.h"
#include "services/read/viewer_reply.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

class HighlightViewer final : public ViewerReply {
 public:
  HighlightViewer(RequestContext& context, std::shared_ptr<AuthorisedView> match,
                  ReadRequest request)
      : ViewerReply(context, std::move(match)), cursor_(view(), std::move(request)) {}

 private:
  absl::StatusOr<Part> Next() override { return Read(cursor_); }

  Cursor cursor_;
};

absl::StatusOr<std::optional<std::vector<Highlight>>> RankForCaller(RequestContext& context,
                                                                    HighlightQuery query) {
  const Grant& grant = context.grant();
  // What a player may read follows from this ranking, so they have no say in it.
  if (grant.scope == Scope::kKillCam) {
    if (!query.weights.empty()) return PermissionDenied("a killcam token cannot choose weights");
    if (query.player.empty()) query.player = grant.player;
    query.audience = kEveryone;
  }
  REEL_ASSIGN_OR_RETURN(const auto match,
                        context.OpenTracks({Permission::kHighlights, query.match, query.player}));
  if (!query.audience.empty()) match->LimitTo(query.audience);
  query.weights.insert(context.config().weights.begin(), context.config().weights.end());
  return FindHighlights(*match, query);
}

}  // namespace

absl::StatusOr<std::optional<v1::ListHighlightsResponse>> ListHighlights(
    RequestContext& context, const v1::ListHighlightsRequest& request) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::vector<Highlight>> found,
                        RankForCaller(context, FromWire(request)));
  if (!found) return std::nullopt;
  Page<v1::ListHighlightsResponse> page;
  for (uint64_t rank = keys::Number(request.page_token()); rank < found->size(); ++rank) {
    const bool added = page.Add(&v1::ListHighlightsResponse::add_highlights, ToWire((*found)[rank]),
                                keys::Join("", rank));
    if (!added) break;
  }
  return page.Finish();
}

absl::StatusOr<std::unique_ptr<Reply>> StartOwnHighlight(RequestContext& context,
                                                         const v1::ReadRequest& request) {
  const std::string& player = context.grant().player;
  REEL_ASSIGN_OR_RETURN(const std::optional<std::vector<Highlight>> found,
                        RankForCaller(context, {.match = request.match(), .top = kMaxHighlights}));
  const auto covers = [&](const Highlight& play) {
    return request.has_from_tick() && request.from_tick() >= play.ticks.from &&
           request.has_to_tick() && request.to_tick() <= play.ticks.to;
  };
  if (!found || std::ranges::none_of(*found, covers)) {
    return PermissionDenied("a killcam token may read only ticks that lie within a highlight of {}",
                            Quoted(player));
  }
  REEL_ASSIGN_OR_RETURN(auto match,
                        context.OpenTracks({Permission::kHighlights, request.match(), player}));
  return std::make_unique<HighlightViewer>(context, std::move(match), FromWire(request));
}

}  // namespace reel
