#include "services/router.h"

#include <array>
#include <utility>

#include "core/match/routes.h"
#include "core/match/status.h"
#include "core/match/wire.h"
#include "services/admin.h"
#include "services/catalog.h"
#include "services/viewer.h"

namespace reel {
namespace {

// One response, from a function that gives nothing for as long as it must wait.
template <class Request, auto kFunction>
class Answer final : public Reply {
 public:
  Answer(Caller& caller, Request request) : Reply(caller), request_(std::move(request)) {}

  static absl::StatusOr<std::unique_ptr<Reply>> Start(Caller& caller, const Request& request) {
    return std::make_unique<Answer>(caller, request);
  }

 private:
  absl::StatusOr<Turn> Next() override {
    REEL_ASSIGN_OR_RETURN(const std::optional response, kFunction(caller(), request_));
    return response ? TurnOf(*response, /*last=*/true) : Turn();
  }

  const Request request_;
};

template <class Request,
          absl::StatusOr<std::unique_ptr<Reply>> (*kStart)(Caller&, const Request&) = &View>
constexpr Route Streaming(std::string_view name) {
  return {name,
          [](Caller& caller, std::string_view bytes) -> absl::StatusOr<std::unique_ptr<Reply>> {
            Request request;
            if (!ParseQuietly(bytes, request))
              return InvalidArgument("the request is not a {}", request.GetTypeName());
            return kStart(caller, request);
          }};
}

template <class Request, auto kFunction>
constexpr Route Unary(std::string_view name) {
  return Streaming<Request, &Answer<Request, kFunction>::Start>(name);
}

bool IsQuickKillCam(const Node& node, std::string_view bytes) {
  v1::KillCamRequest request;
  return ParseQuietly(bytes, request) && node.store()->IsLight(request.match());
}

}  // namespace

absl::StatusOr<Reply::Turn> Reply::Poll() {
  REEL_ASSIGN_OR_RETURN(Turn turn, Next());
  if (turn.message != nullptr || turn.last || caller_.watching()) return turn;
  // Most calls never wait, so the watch begins late, and what came in between must be looked for.
  caller_.Watch();
  return Next();
}

std::span<const Route> Routes() {
  static constexpr std::array kRoutes = {
      Unary<v1::PlayerTokenRequest, MintPlayerToken>(routes::kMintPlayerToken),
      Streaming<v1::ReadRequest>(routes::kRead),
      Route{routes::kKillCam, Streaming<v1::KillCamRequest>({}).start, IsQuickKillCam},
      Streaming<v1::SpectateRequest>(routes::kSpectate),
      Streaming<v1::ClipRequest>(routes::kReadClip),
      Unary<v1::GetMatchRequest, GetMatch>(routes::kGetMatch),
      Unary<v1::ListMatchesRequest, ListMatches>(routes::kListMatches),
      Unary<v1::ListEventsRequest, ListEvents>(routes::kListEvents),
      Unary<v1::ListHighlightsRequest, ListHighlights>(routes::kListHighlights),
      Unary<v1::ListClipsRequest, ListClips>(routes::kListClips),
      Streaming<v1::PinRequest, Pin>(routes::kPin),
      Streaming<v1::UnpinRequest, Unpin>(routes::kUnpin),
      Streaming<v1::PublishRequest, Publish>(routes::kPublish),
      Streaming<v1::DeleteRequest, Delete>(routes::kDelete),
      Streaming<v1::BackupRequest, BackUp>(routes::kBackup),
  };
  return kRoutes;
}

}  // namespace reel
