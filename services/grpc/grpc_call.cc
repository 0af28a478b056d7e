#include "services/grpc/grpc_call.h"

#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/base/text.h"
#include "services/access/proxies.h"

namespace reel {
namespace {

// One who has stopped reading cannot be told why the call ends, so after this it is cut off.
constexpr int64_t kGraceMs = 1000;

// It shares the message's bytes.
grpc::ByteBuffer BufferOf(SharedMessage message) {
  auto* owner = new SharedMessage(std::move(message));
  grpc::Slice slice(
      const_cast<char*>((*owner)->data()), (*owner)->size(),
      [](void* done) { delete static_cast<SharedMessage*>(done); }, owner);
  return {&slice, 1};
}

// Holds one response at a time, so a client that stops reading costs no more than that.
class RouteCall final : public Call {
 public:
  RouteCall(const Door& door, const Route& route) : Call(door), route_(route) {}

 private:
  void Proceed() override {
    if (!caller_ && !Begin()) return;
    if (writing()) return;
    if (!turn_) {
      const auto poll = [this] { turn_ = reply_->Poll(); };
      if (!reply_->is_nonblocking()) return Offload(poll);
      poll();
    }
    absl::StatusOr<Reply::Part> turn = *std::exchange(turn_, std::nullopt);
    if (turn.ok() && turn->message != nullptr) return Write(std::move(turn->message), turn->last);
    if (!turn.ok() || turn->last) return Finish(turn.status());
    if (absl::Status serving = node().serving(); !serving.ok()) Finish(std::move(serving));
  }

  // Gives whether the first turn is ready.
  bool Begin() {
    std::optional<std::string> request = Read();
    if (!request && read_all()) Finish(InvalidArgument("the call has no request"));
    if (!request) return false;
    caller_.emplace(node(), grant(), [this] { Wake(); });
    const bool is_nonblocking =
        route_.is_nonblocking != nullptr && route_.is_nonblocking(node(), *request);
    const auto start = [this, bytes = *std::move(request)] {
      absl::StatusOr<std::unique_ptr<Reply>> reply = route_.start(*caller_, bytes);
      turn_ = reply.ok() ? (*reply)->Poll() : reply.status();
      if (reply.ok()) reply_ = *std::move(reply);
    };
    is_nonblocking ? start() : Offload(start);
    return is_nonblocking;
  }

  void Release() override {
    reply_.reset();
    caller_.reset();
  }

  const Route& route_;
  std::optional<RequestContext> caller_;
  std::unique_ptr<Reply> reply_;
  std::optional<absl::StatusOr<Reply::Part>> turn_;
};

// gRPC's own health service would bring the callback API's threads, to contend for the sockets.
class StrayCall final : public Call {
 public:
  explicit StrayCall(const Door& door) : Call(door) {}

 private:
  bool needs_token() const override { return false; }

  void Proceed() override {
    if (unknown_method() != "/grpc.health.v1.Health/Check")
      return Finish(Unimplemented("this reeld has no method {}", Quoted(unknown_method())));
    // A HealthCheckResponse, with its status SERVING or NOT_SERVING.
    Write(std::make_shared<std::string>(node().readiness().ok() ? "\x08\x01" : "\x08\x02"),
          /*last=*/true);
  }
};

}  // namespace

// The pool hands a call back through the loop, so that only the loop ever looks at its state.
class Call::Return final : public EventLoop::Task {
 public:
  explicit Return(std::shared_ptr<Call> call) : call_(std::move(call)) {}

  void Run() override {
    call_->offloaded_ = false;
    const bool missed = std::exchange(call_->missed_, false);
    call_->Run();
    // What the pool found may be older than a wake that came meanwhile.
    if (missed) call_->Run();
  }

 private:
  const std::shared_ptr<Call> call_;
};

void Call::Await(const Door& door) {
  ++door.calls;
  const std::shared_ptr<Call> call(door.make(door).release(),
                                   [&calls = door.calls](const Call* gone) {
                                     delete gone;
                                     if (--calls == 0) calls.notify_all();
                                   });
  call->context_.AsyncNotifyWhenDone(&call->open_);
  door.request(&call->context_, &call->stream_, call->arrival_.Begin(call));
}

void Call::Run() {
  if (arrival_.failed()) return;
  if (!std::exchange(arrived_, true)) {
    open_.Begin(shared_from_this());  // gRPC gives this tag back only for a call that has arrived.
    Await(door_);
    ticker_ = node().ticker().Listen([this] { Wake(); });
    Admit();
  }
  woken_ = false;
  if (offloaded_) {
    missed_ = true;
    return;
  }
  if (!open_.pending()) return Close();

  const int64_t now_ms = node().now_ms();
  if (absl::Status good = principal_ ? principal_->Check(node().wall_ms()) : absl::OkStatus();
      !good.ok()) {
    if (!outcome_) outcome_ = std::move(good);
    if (!lapsed_ms_) lapsed_ms_ = now_ms;
    if (writing() && now_ms - *lapsed_ms_ >= kGraceMs) context_.TryCancel();
  }
  if (finished_ || write_.failed()) return;
  outcome_ ? Finish(*outcome_) : Proceed();
}

void Call::Admit() {
  if (!needs_token()) return;
  absl::StatusOr<Node::Place> place = node().Enter();
  if (!place.ok()) {
    outcome_ = place.status();
    return;
  }
  place_ = *std::move(place);
  const auto is_proxys = [](const auto& header) {
    return IsProxyHeader({header.first.data(), header.first.size()});
  };
  if (node().trusts_loopback() && std::ranges::any_of(context_.client_metadata(), is_proxys)) {
    outcome_ = RefuseProxy();
    return;
  }
  const auto header = context_.client_metadata().find("authorization");
  const std::string_view authorization =
      header != context_.client_metadata().end()
          ? std::string_view(header->second.data(), header->second.size())
          : "";
  const auto admit = [this, authorization] {
    absl::StatusOr<Principal> principal = node().Admit(authorization);
    if (principal.ok()) {
      principal_ = *std::move(principal);
    } else {
      outcome_ = principal.status();
    }
  };
  Authenticator::IsQuick(authorization) ? admit() : Offload(admit);
}

void Call::Close() {
  Release();
  ticker_.reset();
  principal_.reset();
  place_.reset();
}

std::optional<std::string> Call::Read() {
  if (read_.pending() || read_all()) return std::nullopt;
  std::vector<grpc::Slice> slices;
  if (!incoming_.Valid() || !incoming_.Dump(&slices).ok()) {
    stream_.Read(&incoming_, read_.Begin(shared_from_this()));
    return std::nullopt;
  }
  std::string bytes;
  bytes.reserve(incoming_.Length());
  for (const grpc::Slice& slice : slices)
    bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
  incoming_.Clear();
  return bytes;
}

void Call::Write(SharedMessage message, bool last) {
  const grpc::ByteBuffer buffer = BufferOf(std::move(message));
  void* tag = write_.Begin(shared_from_this());
  finished_ = last;
  last ? stream_.WriteAndFinish(buffer, {}, grpc::Status::OK, tag) : stream_.Write(buffer, tag);
}

void Call::Finish(absl::Status outcome) {
  outcome_ = std::move(outcome);
  if (writing()) return;
  finished_ = true;
  // The two libraries number their codes alike.
  stream_.Finish({static_cast<grpc::StatusCode>(outcome_->code()), Message(*outcome_)},
                 write_.Begin(shared_from_this()));
}

void Call::Offload(std::function<void()> work) {
  offloaded_ = true;
  door_.pool.Post([self = shared_from_this(), work = std::move(work)] {
    work();
    self->door_.loop.Post(std::make_shared<Return>(self));
  });
}

void Call::Wake() {
  if (!woken_.exchange(true)) door_.loop.Post(shared_from_this());
}

std::unique_ptr<Call> NewRouteCall(const Call::Door& door, const Route& route) {
  return std::make_unique<RouteCall>(door, route);
}
std::unique_ptr<Call> NewStrayCall(const Call::Door& door) {
  return std::make_unique<StrayCall>(door);
}

}  // namespace reel
