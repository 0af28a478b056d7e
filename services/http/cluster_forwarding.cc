// Forwards an HTTP request whose response is not a stream. A node that holds the match makes the
// whole response, and sends it back.
#include "services/read/cluster_forwarding.h"

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/wire.h"
#include "services/http/api.h"

namespace reel {
namespace {

// Sends bytes in pieces, since a window may be larger than a NATS message can be.
class PiecewiseReply final : public Reply {
 public:
  PiecewiseReply(RequestContext& context, std::string bytes)
      : Reply(context), bytes_(std::move(bytes)) {}

 private:
  static constexpr size_t kPieceBytes = 1 << 20;

  absl::StatusOr<Part> Next() override {
    auto piece = std::make_shared<std::string>(bytes_, sent_, kPieceBytes);
    sent_ += piece->size();
    return Part{std::move(piece), sent_ == bytes_.size()};
  }

  const std::string bytes_;
  size_t sent_ = 0;
};

absl::StatusOr<HttpResponse> ParsePeerResponse(const std::string& bytes) {
  internal::HttpAnswer wire;
  if (!ParseQuietly(bytes, wire)) return Unavailable("the holder's answer is damaged");
  HttpResponse response{.type = wire.type(),
                        .head = {static_cast<int>(wire.status())},
                        .caching = static_cast<HttpResponse::Caching>(wire.life()),
                        .body = std::move(*wire.mutable_body())};
  for (const v1::Tag& header : wire.headers()) {
    response.head.headers.emplace_back(header.key(), header.value());
  }
  return response;
}

}  // namespace

HttpResponse ForwardToHolder(const HttpCall& call, const std::string& target) {
  const uint32_t shard = call.context.node().ShardOf(call.match());
  return {.reply = Forward(call.context, shard, call.match(), kHttpRoute, target),
          .convert = ParsePeerResponse};
}

absl::StatusOr<std::unique_ptr<Reply>> AnswerForPeer(RequestContext& context,
                                                     std::string_view text) {
  REEL_ASSIGN_OR_RETURN(RequestTarget target, RequestTarget::Parse(text));
  const std::vector<const HttpRoute*> routes = HttpRoutesAt(target);
  const auto route = std::ranges::find(routes, HttpRoute::Kind::kReadAtHolder, &HttpRoute::kind);
  if (route == routes.end()) return NotFound("there is nothing at this address");
  REEL_ASSIGN_OR_RETURN(HttpResponse response,
                        (*route)->handler({context, target, {.method = "GET"}, /*body=*/""}));
  internal::HttpAnswer wire;
  wire.set_status(response.head.status);
  wire.set_type(response.type);
  wire.set_life(static_cast<uint32_t>(response.caching));
  wire.set_body(std::move(response.body));
  for (const auto& [name, value] : response.head.headers) {
    v1::Tag& header = *wire.add_headers();
    header.set_key(name);
    header.set_value(value);
  }
  return std::make_unique<PiecewiseReply>(context, wire.SerializeAsString());
}

}  // namespace reel
