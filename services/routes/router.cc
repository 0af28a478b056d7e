#include "services/routes/router.h"

#include <array>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/wire.h"
#include "core/remote/routes.h"
#include "services/cluster/wire.h"
#include "services/read/catalog.h"
#include "services/read/cluster_forwarding.h"
#include "services/read/highlights.h"
#include "services/read/kill_cam_viewer.h"
#include "services/read/levels.h"
#include "services/read/list_changes.h"
#include "services/read/list_matches.h"
#include "services/read/match_viewer.h"
#include "services/read/shared_clip_viewer.h"
#include "services/routes/admin.h"
#include "services/routes/delete.h"
#include "services/routes/level_changes.h"
#include "services/routes/links.h"

namespace reel {
namespace {

// One response, from a function that gives nothing for as long as it must wait.
template <class Request, auto kFunction>
class UnaryReply final : public Reply {
 public:
  UnaryReply(RequestContext& context, Request request)
      : Reply(context), request_(std::move(request)) {}

  static absl::StatusOr<std::unique_ptr<Reply>> Start(RequestContext& context,
                                                      const Request& request) {
    return std::make_unique<UnaryReply>(context, request);
  }

 private:
  absl::StatusOr<Part> Next() override {
    REEL_ASSIGN_OR_RETURN(const std::optional response, kFunction(context(), request_));
    return response ? PartOf(*response, /*last=*/true) : Part();
  }

  const Request request_;
};

template <class Request>
using Starter = absl::StatusOr<std::unique_ptr<Reply>> (*)(RequestContext&, const Request&);

// For a route that any node can serve.
template <const std::string_view& kName, class Request, Starter<Request> kStart>
constexpr Route Anywhere() {
  return {kName,
          [](RequestContext& context,
             std::string_view bytes) -> absl::StatusOr<std::unique_ptr<Reply>> {
            Request request;
            if (!ParseQuietly(bytes, request)) {
              return InvalidArgument("the request is not a {}", request.GetTypeName());
            }
            return kStart(context, request);
          }};
}

template <const std::string_view& kName, class Request, Starter<Request> kStart>
absl::StatusOr<std::unique_ptr<Reply>> StartAtHolder(RequestContext& context,
                                                     const Request& request) {
  const uint32_t shard = context.node().ShardOf(request.match());
  if (context.ReadsLocally(shard)) return kStart(context, request);
  return Forward(context, shard, request.match(), kName, request.SerializeAsString());
}

// For a route about one match. It is forwarded unless this node holds the match's shard.
template <const std::string_view& kName, class Request, Starter<Request> kStart>
constexpr Route AtHolder() {
  return Anywhere<kName, Request, &StartAtHolder<kName, Request, kStart>>();
}

// The same, for a route that has one response.
template <const std::string_view& kName, class Request, auto kFunction>
constexpr Route Unary() {
  return AtHolder<kName, Request, &UnaryReply<Request, kFunction>::Start>();
}

bool IsKillCamNonblocking(const Node& node, std::string_view bytes) {
  v1::KillCamRequest request;
  if (!ParseQuietly(bytes, request)) return false;
  const std::shared_ptr<const Store> store = node.StoreOf(request.match());
  const auto death = request.has_at_tick() ? std::optional(request.at_tick()) : std::nullopt;
  return store == nullptr || store->IsCheapToRead(request.match(), death);
}

template <class Request, auto kAnswer>
auto AnswerForShard(RequestContext& context, const Request& request) {
  return kAnswer(context, context.forwarded_shard().value_or(0), request);
}

// For one shard's part of a call that asks them all (services/read/shard_answers.h).
template <const std::string_view& kName, class Request, auto kAnswer>
constexpr Route OfShard() {
  return Anywhere<kName, Request, &UnaryReply<Request, AnswerForShard<Request, kAnswer>>::Start>();
}

constexpr std::array kPeerRoutes = {
    Anywhere<kResumeRoute, internal::ResumeRequest, StartResume>(),
    OfShard<kListShardRoute, v1::ListMatchesRequest, ListShard>(),
    OfShard<kShardChangesRoute, internal::ShardChangesRequest, ListShardChanges>(),
    OfShard<kMapOfMatchRoute, v1::ReadLevelRequest, FindMapOfMatch>(),
    OfShard<kLevelOfMapRoute, v1::LevelId, ReadLevelOfMap>(),
    OfShard<kShardLevelsRoute, v1::ListLevelsRequest, ListShardLevels>(),
};

const Route* FindIn(std::span<const Route> routes, std::string_view name) {
  const auto found = std::ranges::find(routes, name, &Route::name);
  return found == routes.end() ? nullptr : &*found;
}

}  // namespace

std::span<const Route> Routes() {
  static constexpr std::array kRoutes = {
      Unary<routes::kMintPlayerToken, v1::PlayerTokenRequest, MintPlayerToken>(),
      AtHolder<routes::kRead, v1::ReadRequest, StartRead>(),
      Route{routes::kKillCam, AtHolder<routes::kKillCam, v1::KillCamRequest, StartKillCam>().start,
            IsKillCamNonblocking},
      AtHolder<routes::kSpectate, v1::SpectateRequest, StartSpectate>(),
      AtHolder<routes::kReadClip, v1::ClipRequest, StartSharedClip>(),
      Unary<routes::kGetMatch, v1::GetMatchRequest, GetMatch>(),
      Anywhere<routes::kListMatches, v1::ListMatchesRequest, ListMatches>(),
      Unary<routes::kListEvents, v1::ListEventsRequest, ListEvents>(),
      Unary<routes::kListRoster, v1::ListRosterRequest, ListRoster>(),
      Unary<routes::kListHighlights, v1::ListHighlightsRequest, ListHighlights>(),
      Unary<routes::kListClips, v1::ListClipsRequest, ListClips>(),
      Anywhere<routes::kListChanges, v1::ListChangesRequest, ListChanges>(),
      Anywhere<routes::kAddLevel, v1::AddLevelRequest, AddLevel>(),
      Anywhere<routes::kReadLevel, v1::ReadLevelRequest, ReadLevel>(),
      Anywhere<routes::kListLevels, v1::ListLevelsRequest, ListLevels>(),
      Anywhere<routes::kRemoveLevel, v1::LevelId, RemoveLevel>(),
      Anywhere<routes::kPin, v1::PinRequest, Pin>(),
      Anywhere<routes::kUnpin, v1::UnpinRequest, Unpin>(),
      Anywhere<routes::kPublish, v1::PublishRequest, Publish>(),
      Anywhere<routes::kSetTags, v1::TagRequest, Tag>(),
      AtHolder<routes::kShare, v1::ShareRequest, Share>(),
      Anywhere<routes::kUnshare, v1::UnshareRequest, Unshare>(),
      Anywhere<routes::kDelete, v1::DeleteRequest, Delete>(),
      Anywhere<routes::kReplace, v1::ReplaceRequest, Replace>(),
      Anywhere<routes::kRecordErasure, v1::Erasure, RecordErasure>(),
      Anywhere<routes::kBackup, v1::BackupRequest, BackUp>(),
  };
  return kRoutes;
}

const Route* FindRoute(std::string_view name) { return FindIn(Routes(), name); }

absl::StatusOr<std::unique_ptr<Reply>> StartRoute(RequestContext& context, std::string_view name,
                                                  std::string_view request) {
  const Route* route = FindRoute(name);
  if (route == nullptr && context.forwarded_shard()) route = FindIn(kPeerRoutes, name);
  if (route == nullptr) return NoSuchRoute(name);
  return route->start(context, request);
}

absl::Status NoSuchRoute(std::string_view name) {
  return Unimplemented("this reeld has no method {}", Quoted(name));
}

}  // namespace reel
