#include "services/grpc/handlers.h"

#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/remote/routes.h"
#include "services/grpc/reflection.h"

namespace reel {
namespace {

// The Record stream.
class RecordHandler final : public GrpcCall::Handler {
 public:
  void Proceed(GrpcCall& call) override {
    if (session_ == nullptr) session_ = call.node().NewRecordSession(call.server_call().grant());
    if (const absl::Status serving = call.node().serving(); !serving.ok()) session_->Close(serving);

    while (session_->has_room()) {
      const std::optional<std::string_view> request = call.Read();
      if (!request) break;
      // This keeps the call, and so the session, alive until the request is settled.
      session_->HandleRequest(*request, [alive = call.shared_from_this()] { alive->Wake(); });
    }
    GrpcStream& stream = call.stream();
    if (stream.has_read_all()) session_->Close(absl::OkStatus());

    if (stream.is_writing() || stream.is_finished()) return;
    if (const std::optional<v1::RecordResponse> response = session_->NextResponse()) {
      stream.Write(std::make_shared<std::string>(response->SerializeAsString()));
    } else if (std::optional<absl::Status> outcome = session_->outcome()) {
      stream.Finish(*std::move(outcome));
    }
  }

 private:
  std::unique_ptr<RecordSession> session_;
};

// Any other of Reel's methods. It holds one response at a time, so a client that stops reading
// costs no more than that.
class RouteHandler final : public GrpcCall::Handler {
 public:
  explicit RouteHandler(const Route& route) : route_(route) {}

  void Proceed(GrpcCall& call) override {
    GrpcStream& stream = call.stream();
    if (stream.is_writing()) return;
    if (!polled_) {
      const bool is_ready = started_ ? Poll(call) : Start(call);
      if (!is_ready) return;
    }

    absl::StatusOr<Reply::Part> part = *std::move(polled_);
    polled_.reset();
    if (part.ok() && part->message != nullptr) stream.Write(std::move(part->message));
    if (!part.ok() || part->last) stream.Finish(part.status());
  }

 private:
  // Start and Poll each give whether they have set `polled_`. If not, the call runs again later.
  bool Start(GrpcCall& call) {
    const std::optional<std::string_view> request = call.Read();
    if (!request) {
      if (call.stream().has_read_all()) {
        call.stream().Finish(InvalidArgument("the call has no request"));
      }
      return false;
    }
    started_ = true;

    const bool is_nonblocking =
        route_.is_nonblocking != nullptr && route_.is_nonblocking(call.node(), *request);
    return Run(call, is_nonblocking, [this, &call, bytes = std::string(*request)] {
      const absl::Status started = call.server_call().Start(route_.name, bytes);
      polled_ = started.ok() ? call.server_call().Poll() : started;
    });
  }

  bool Poll(GrpcCall& call) {
    ServerCall& server_call = call.server_call();
    return Run(call, server_call.is_nonblocking(),
               [this, &server_call] { polled_ = server_call.Poll(); });
  }

  // Does the work here if that cannot block the loop, and otherwise on the pool.
  static bool Run(GrpcCall& call, bool is_nonblocking, auto work) {
    if (is_nonblocking) {
      work();
    } else {
      call.RunOnPool(std::move(work));
    }
    return is_nonblocking;
  }

  const Route& route_;
  bool started_ = false;
  std::optional<absl::StatusOr<Reply::Part>> polled_;
};

class HealthHandler final : public GrpcCall::Handler {
 public:
  bool needs_token() const override { return false; }

  void Proceed(GrpcCall& call) override {
    // Each is a whole HealthCheckResponse.
    constexpr std::string_view kServing = "\x08\x01";
    constexpr std::string_view kNotServing = "\x08\x02";
    const std::string_view response = call.node().readiness().ok() ? kServing : kNotServing;
    call.stream().Write(std::make_shared<std::string>(response));
    call.stream().Finish(absl::OkStatus());
  }
};

class ReflectionHandler final : public GrpcCall::Handler {
 public:
  bool needs_token() const override { return false; }

  void Proceed(GrpcCall& call) override {
    GrpcStream& stream = call.stream();
    // Its answers are large enough that it must count against the node's memory.
    if (!std::exchange(started_, true)) {
      const absl::Status reserved = call.server_call().Reserve(/*anonymous=*/true);
      if (!reserved.ok()) stream.Finish(reserved);
    }
    if (stream.is_writing() || stream.is_finished()) return;
    const std::optional<std::string_view> bytes = call.Read();
    internal::ReflectionRequest request;
    if (!bytes) {
      if (stream.has_read_all()) stream.Finish(absl::OkStatus());
    } else if (ParseQuietly(*bytes, request)) {
      stream.Write(std::make_shared<std::string>(Reflect(request).SerializeAsString()));
    } else {
      stream.Finish(InvalidArgument("the request is not a ServerReflectionRequest"));
    }
  }

 private:
  bool started_ = false;
};

class UnknownMethodHandler final : public GrpcCall::Handler {
 public:
  explicit UnknownMethodHandler(std::string_view method) : refusal_(NoSuchRoute(method)) {}

  bool needs_token() const override { return false; }
  void Proceed(GrpcCall& call) override { call.stream().Finish(refusal_); }

 private:
  const absl::Status refusal_;
};

}  // namespace

std::unique_ptr<GrpcCall::Handler> NewGrpcHandler(std::string_view method) {
  if (method == routes::kRecord) return std::make_unique<RecordHandler>();
  if (const Route* route = FindRoute(method)) return std::make_unique<RouteHandler>(*route);
  if (method == "/grpc.health.v1.Health/Check") return std::make_unique<HealthHandler>();
  if (method == "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo" ||
      method == "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo") {
    return std::make_unique<ReflectionHandler>();
  }
  return std::make_unique<UnknownMethodHandler>(method);
}

}  // namespace reel
