// An answer that is not a stream is made whole by the match's holder.
#include "services/read/cluster_forwarding.h"

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/wire.h"
#include "services/http/api.h"

namespace reel {
namespace {

// A window may be larger than any one message.
class Pieces final : public Reply {
 public:
  Pieces(RequestContext& context, std::string bytes) : Reply(context), bytes_(std::move(bytes)) {}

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

absl::StatusOr<HttpResponse> AnswerFromPeer(const std::string& bytes) {
  internal::HttpAnswer wire;
  if (!ParseQuietly(bytes, wire)) return Unavailable("the holder's answer is damaged");
  HttpResponse response{.type = wire.type(),
                        .head = {static_cast<int>(wire.status())},
                        .life = static_cast<HttpResponse::Life>(wire.life()),
                        .body = std::move(*wire.mutable_body())};
  for (const v1::Tag& header : wire.headers())
    response.head.headers.emplace_back(header.key(), header.value());
  return response;
}

}  // namespace

HttpResponse AskHolder(const HttpCall& call, const std::string& target) {
  return {.rest = Forward(call.context, call.context.node().ShardOf(call.match()), call.match(),
                          kHttpRoute, target),
          .then = AnswerFromPeer};
}

absl::StatusOr<std::unique_ptr<Reply>> AnswerForPeer(RequestContext& context,
                                                     std::string_view text) {
  REEL_ASSIGN_OR_RETURN(RequestTarget target, RequestTarget::Parse(text));
  const HttpRoute* route = FindHttpRoute(target);
  if (route == nullptr || !route->whole) return NotFound("there is nothing at this address");
  REEL_ASSIGN_OR_RETURN(HttpResponse response, route->response({context, target}));
  internal::HttpAnswer wire;
  wire.set_status(response.head.status);
  wire.set_type(response.type);
  wire.set_life(static_cast<uint32_t>(response.life));
  wire.set_body(std::move(response.body));
  for (const auto& [name, value] : response.head.headers) {
    v1::Tag& header = *wire.add_headers();
    header.set_key(name);
    header.set_value(value);
  }
  return std::make_unique<Pieces>(context, wire.SerializeAsString());
}

}  // namespace reel
