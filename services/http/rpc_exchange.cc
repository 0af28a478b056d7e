#include "services/http/rpc_exchange.h"

#include <utility>

#include "core/base/status.h"
#include "core/remote/http/rpc_format.h"
#include "services/http/local_request.h"
#include "services/routes/record_batch.h"

namespace reel {
namespace {

std::string_view MethodOf(const HttpRequest& request) {
  return std::string_view(request.target).substr(kRpcPrefix.size());
}

const Route* FindRpcRoute(std::string_view method) {
  return method == kRecordBatchRoute.name ? &kRecordBatchRoute : FindRoute(method);
}

}  // namespace

bool RpcExchange::Serves(const HttpRequest& request) {
  return request.method == "POST" && request.target.starts_with(kRpcPrefix);
}

RpcExchange::RpcExchange(Node& node, HttpRequest request, std::function<void()> wake)
    : node_(node),
      request_(std::move(request)),
      route_(FindRpcRoute(MethodOf(request_))),
      call_(node, std::move(wake)),
      written_ms_(node.now_ms()) {}

bool RpcExchange::is_nonblocking() const {
  if (!body_) return node_.authenticator().IsCheapToCheck(request_.Header("authorization"));
  if (call_.reply() != nullptr) return call_.is_nonblocking();
  if (!body_->ok()) return true;
  return route_->is_nonblocking != nullptr && route_->is_nonblocking(node_, **body_);
}

HttpExchange::Output RpcExchange::Poll() {
  absl::StatusOr<Output> output;
  if (!body_) {
    output = Admit();
  } else if (call_.reply() == nullptr) {
    output = Start();
  } else {
    output = Continue();
  }
  if (output.ok()) return *std::move(output);

  // The rest of a request that was not read whole is not worth reading to keep the connection.
  if (!body_ || !body_->ok()) request_.keep_alive = false;
  const absl::Status& error = output.status();
  call_.ReportFailure(MethodOf(request_), error);
  return Send({.suffix = RpcOutcomePart(error), .ends_body = true}, HttpStatusOf(error));
}

absl::StatusOr<HttpExchange::Output> RpcExchange::Admit() {
  if (route_ == nullptr) return NoSuchRoute(MethodOf(request_));
  // A web page can make a browser post a form anywhere, but not a body of this type.
  const std::string_view type = request_.Header("content-type");
  if (type.substr(0, type.find(';')) != kRpcRequestType) {
    return InvalidArgument("a call's Content-Type must be {}", kRpcRequestType);
  }
  if (node_.trusts_loopback()) REEL_RETURN_IF_ERROR(CheckIsLocal(request_));
  REEL_RETURN_IF_ERROR(call_.Reserve());
  REEL_RETURN_IF_ERROR(call_.Authenticate(request_.Header("authorization")));
  return ReadBodyOf(request_);
}

absl::StatusOr<HttpExchange::Output> RpcExchange::Start() {
  REEL_RETURN_IF_ERROR(body_->status());
  const std::string request = std::move(**body_);
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Reply> reply,
                        route_->start(call_.OpenContext(call_.grant()), request));
  const bool waits_only_for_disk = route_ == &kRecordBatchRoute;
  call_.Start(std::move(reply),
              waits_only_for_disk ? ServerCall::OnStop::kFinish : ServerCall::OnStop::kEnd);
  return Continue();
}

absl::StatusOr<HttpExchange::Output> RpcExchange::Continue() {
  REEL_ASSIGN_OR_RETURN(Reply::Part part, call_.Poll());
  if (part.is_pending()) {
    const bool is_idle = Duration(node_.now_ms() - written_ms_) >= kRpcKeepAliveInterval;
    if (!is_idle) return Output{.next = NextStep::kWait};
    return Send({.prefix = RpcPartHead(RpcPart::Kind::kKeepAlive, 0)});
  }

  Output parts{.body = std::move(part.message), .ends_body = part.last};
  if (parts.body != nullptr) {
    parts.prefix = RpcPartHead(RpcPart::Kind::kMessage, parts.body->size());
  }
  if (part.last) parts.suffix = RpcOutcomePart(absl::OkStatus());
  return Send(std::move(parts));
}

HttpExchange::Output RpcExchange::Send(Output parts, int status) {
  if (!head_sent_) {
    head_sent_ = true;
    parts.head = HttpHead{status, {{"Content-Type", std::string(kRpcResponseType)}}};
    auto& headers = parts.head->headers;
    if (parts.ends_body) {
      const size_t message_bytes = parts.body != nullptr ? parts.body->size() : 0;
      const size_t bytes = parts.prefix.size() + message_bytes + parts.suffix.size();
      headers.emplace_back("Content-Length", std::to_string(bytes));
    } else {
      // Without this header, nginx would hold back the live edge until its buffer was full.
      headers.emplace_back("X-Accel-Buffering", "no");
      chunked_ = !request_.is_version_1_0;
      if (chunked_) headers.emplace_back("Transfer-Encoding", "chunked");
      // Without chunks, only closing the connection can end the body.
      if (!chunked_) request_.keep_alive = false;
    }
    if (status == 401) headers.emplace_back("WWW-Authenticate", "Bearer");
    headers.emplace_back("Connection", request_.keep_alive ? "keep-alive" : "close");
  }
  written_ms_ = node_.now_ms();
  parts.chunked = chunked_;
  if (parts.ends_body) parts.next = request_.keep_alive ? NextStep::kNextRequest : NextStep::kClose;
  return parts;
}

}  // namespace reel
