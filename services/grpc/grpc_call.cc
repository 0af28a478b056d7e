#include "services/grpc/grpc_call.h"

#include "core/base/status.h"
#include "services/access/proxies.h"
#include "services/grpc/event_loop.h"
#include "services/grpc/grpc_connection.h"
#include "services/grpc/handlers.h"

namespace reel {
namespace {

// A client that has stopped reading cannot be told why its call ends, so after this it is cut off.
constexpr int64_t kGraceMs = 1000;
constexpr size_t kMaxTokenlessRequestBytes = 4096;

}  // namespace

GrpcCall::GrpcCall(GrpcSite& site, EventLoop& loop, GrpcConnection& connection, int32_t stream)
    : site_(site),
      loop_(loop),
      connection_(connection),
      stream_(connection.session(), stream, site.unread_bytes) {}

std::shared_ptr<GrpcCall> GrpcCall::Make(GrpcSite& site, EventLoop& loop,
                                         GrpcConnection& connection, int32_t stream) {
  ++site.calls;
  const auto destroy = [&calls = site.calls](const GrpcCall* call) {
    delete call;
    if (--calls == 0) calls.notify_all();
  };
  return {new GrpcCall(site, loop, connection, stream), destroy};
}

void GrpcCall::Run() {
  if (handler_ == nullptr && stream_.is_open()) {
    handler_ = NewGrpcHandler(stream_.headers().method);
    const absl::Status admitted = Admit();
    if (!admitted.ok()) stream_.Finish(admitted);
  }
  if (on_pool_) {
    ran_while_on_pool_ = true;
  } else if (!stream_.is_open()) {
    server_call_.Close();
  } else {
    if (!admission_.ok()) stream_.Finish(admission_);
    EndIfTokenHasLapsed();
    if (!stream_.is_finished()) handler_->Proceed(*this);
    ReportOutcome();
  }
  stream_.DropTakenMessages();
  if (stream_.buffered_bytes() > 0) EndIfHoldingTooMuch();
}

void GrpcCall::ReportOutcome() {
  const std::optional<absl::Status>& outcome = stream_.outcome();
  if (on_pool_ || !outcome || std::exchange(has_reported_outcome_, true)) return;
  if (!outcome->ok()) server_call_.ReportFailure(stream_.headers().method, *outcome);
}

void GrpcCall::EndIfHoldingTooMuch() {
  if (!handler_->needs_token()) {
    if (stream_.buffered_bytes() <= 4 * kMaxTokenlessRequestBytes) return;
    stream_.Finish(ResourceExhausted("the call has sent too much that is yet to be answered"));
  } else if (site_.unread_bytes > node().options().config.budget().connection_bytes() / 2) {
    node().metrics().overloads.Increment();
    stream_.Finish(Unavailable("the service is overloaded: it has no memory for more requests"));
  }
}

absl::Status GrpcCall::Admit() {
  const GrpcStream::RequestHeaders& headers = stream_.headers();
  // A web page can make a browser post a form anywhere, but not a body of this type.
  if (!headers.is_grpc) return InvalidArgument("a call's content-type must be application/grpc");
  if (!handler_->needs_token()) {
    REEL_ASSIGN_OR_RETURN(tokenless_slot_, connection_.ReserveTokenlessCall());
    return absl::OkStatus();
  }

  REEL_RETURN_IF_ERROR(server_call_.Reserve());
  if (headers.is_from_proxy && node().trusts_loopback()) return RefuseProxy();
  if (node().authenticator().IsCheapToCheck(headers.authorization)) {
    return server_call_.Authenticate(headers.authorization);
  }
  RunOnPool([this, &headers] { admission_ = server_call_.Authenticate(headers.authorization); });
  return absl::OkStatus();
}

void GrpcCall::EndIfTokenHasLapsed() {
  const absl::Status token = server_call_.CheckToken();
  if (token.ok()) return;
  stream_.Finish(token);
  const int64_t now_ms = node().now_ms();
  if (!lapsed_ms_) lapsed_ms_ = now_ms;
  if (now_ms - *lapsed_ms_ < kGraceMs) return;
  stream_.Cancel();
  server_call_.Close();
}

std::optional<std::string_view> GrpcCall::Read() {
  const absl::StatusOr<std::optional<std::string_view>> message =
      stream_.Read(handler_->needs_token() ? kMaxRequestBytes : kMaxTokenlessRequestBytes);
  if (!message.ok()) stream_.Finish(message.status());
  return message.value_or(std::nullopt);
}

// The pool hands the call back through the loop, so that only the loop ever looks at its state.
void GrpcCall::RunOnPool(std::function<void()> work) {
  on_pool_ = true;
  site_.pool.Post([self = shared_from_this(), work = std::move(work)] {
    work();
    self->loop_.Post([self] { self->OnPoolDone(); });
  });
}

void GrpcCall::OnPoolDone() {
  on_pool_ = false;
  // What the pool found may be older than a wake that came meanwhile.
  if (std::exchange(ran_while_on_pool_, false)) Run();
  RunAndFlush();
}

void GrpcCall::Wake() {
  if (woken_.exchange(true)) return;
  loop_.Post([self = shared_from_this()] {
    self->woken_ = false;
    self->RunAndFlush();
  });
}

void GrpcCall::RunAndFlush() {
  Run();
  if (stream_.is_open()) connection_.Flush();
}

}  // namespace reel
