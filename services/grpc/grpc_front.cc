#include <unistd.h>

#include <algorithm>
#include <deque>
#include <map>

#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"

#include "core/base/status.h"
#include "core/remote/routes.h"
#include "services/grpc/grpc_call.h"
#include "services/net/front.h"
#include "services/net/listener.h"
#include "services/runtime/descriptors.h"

namespace reel {
namespace {

// What gRPC's code generator would make, less the parsing and serialising.
class RawService final : public grpc::Service {
 public:
  // The name must be a literal. Gives the method's index.
  int Add(std::string_view name) {
    AddMethod(new grpc::internal::RpcServiceMethod(
        name.data(), grpc::internal::RpcMethod::BIDI_STREAMING, nullptr));
    MarkMethodAsync(methods_);
    return methods_++;
  }

  using grpc::Service::RequestAsyncBidiStreaming;

 private:
  int methods_ = 0;
};

void Tune(grpc::ServerBuilder& builder, const MemoryBudget& budget) {
  // A peer that says nothing, or has vanished, gives its descriptor back.
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 1000);
  // gRPC's minimal stack would be a little faster, but it has no filter to enforce this.
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  // Each of these costs something for every message or connection. Chunks do not compress, and a
  // fixed window takes the place of probing for one.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_DEADLINE_CHECKS, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_COMPRESSION, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 256 << 10);
  // Reflection needs no token, and takes a thread for each call.
  builder.SetResourceQuota(
      grpc::ResourceQuota().SetMaxThreads(8).Resize(budget.connection_bytes()));
}

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const std::optional<TlsIdentity>& tls) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({tls->private_key, tls->certificates});
  return grpc::SslServerCredentials(options);
}

class GrpcFront final : public Front {
 public:
  explicit GrpcFront(Node& node) : node_(node) {}

  ~GrpcFront() override {
    listener_.reset();
    if (server_ == nullptr) return;
    server_->Shutdown(std::chrono::system_clock::now());
    for (size_t left = calls_; left > 0; left = calls_) calls_.wait(left);
    server_.reset();
  }

  absl::Status Listen(const Address& address, const std::optional<TlsIdentity>& tls) {
    static std::once_flag once;
    std::call_once(once, grpc::reflection::InitProtoReflectionServerBuilderPlugin);
    absl::StatusOr<std::unique_ptr<Listener>> listener = Listener::Bind(address);
    REEL_RETURN_IF_ERROR(At("cannot listen for gRPC on " + address.ToString(), listener.status()));
    listener_ = *std::move(listener);
    address_ = {address.host, listener_->port()};

    grpc::ServerBuilder builder;
    acceptor_ = builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        CredentialsOf(tls));
    Tune(builder, node_.options().config.budget());
    for (unsigned i = 0; i < std::clamp(cores_ / 2, 1U, 16U); ++i)
      loops_.emplace_back(builder.AddCompletionQueue());

    AddMethod(routes::kRecord, NewRecordCall);
    for (const Route& route : Routes())
      AddMethod(route.name, [&route](const Call::Door& door) { return NewRouteCall(door, route); });
    for (auto& [name, service] : services_) builder.RegisterService(&service);
    builder.RegisterAsyncGenericService(&strays_);
    AddDoors(NewStrayCall, [this](auto... arguments) { strays_.RequestCall(arguments...); });

    server_ = builder.BuildAndStart();
    if (server_ == nullptr) return Unavailable("gRPC's server did not start");
    for (const Call::Door& door : doors_) Call::Await(door);
    for (EventLoop& loop : loops_) loop.Start();
    listener_->Start([this](int socket) { Serve(socket); });
    return absl::OkStatus();
  }

  Address address() const override { return address_; }

 private:
  using Maker = decltype(Call::Door::make);

  void Serve(int socket) {
    if (IsWithinShare(socket, Port::kGrpc)) {
      grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters connection{
          .fd = socket};
      acceptor_->HandleNewConnection(&connection);
    } else {
      close(socket);
      node_.NoteRefusedConnection("gRPC");
    }
  }

  void AddMethod(std::string_view name, const Maker& make) {
    RawService& service = services_[name.substr(0, name.rfind('/'))];
    AddDoors(make, [&service, index = service.Add(name)](auto... arguments) {
      service.RequestAsyncBidiStreaming(index, arguments...);
    });
  }

  void AddDoors(const Maker& make, auto request) {
    for (EventLoop& loop : loops_) {
      doors_.push_back({node_, loop, pool_, make,
                        [request, queue = loop.queue()](auto* context, auto* stream, void* tag) {
                          request(context, stream, queue, queue, tag);
                        },
                        calls_});
    }
  }

  Node& node_;
  const unsigned cores_ = std::thread::hardware_concurrency();
  Address address_;
  std::atomic<size_t> calls_ = 0;
  std::map<std::string_view, RawService> services_;
  grpc::AsyncGenericService strays_;
  std::deque<Call::Door> doors_;
  std::deque<EventLoop> loops_;
  TaskPool pool_;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Front>> ServeGrpc(Node& node, const Address& address,
                                                 const std::optional<TlsIdentity>& tls) {
  auto front = std::make_unique<GrpcFront>(node);
  REEL_RETURN_IF_ERROR(front->Listen(address, tls));
  return front;
}

}  // namespace reel
