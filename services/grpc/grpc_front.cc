#include "services/grpc/grpc_front.h"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"

#include "core/base/status.h"
#include "reel/v1/service.grpc.pb.h"
#include "services/grpc/grpc_call.h"
#include "services/net/listener.h"
#include "services/runtime/descriptors.h"

namespace reel {
namespace {

// Reflection lists only the services that are registered, and a registered method never reaches the
// generic service. So the generated ones are registered for a host that no client asks for.
class ReflectedServices {
 public:
  void RegisterWith(grpc::ServerBuilder& builder) {
    const std::string host = "reflection.invalid";
    builder.RegisterService(host, &admin_);
    builder.RegisterService(host, &catalog_);
    builder.RegisterService(host, &playback_);
    builder.RegisterService(host, &recording_);
  }

 private:
  v1::Admin::Service admin_;
  v1::Catalog::Service catalog_;
  v1::Playback::Service playback_;
  v1::Recording::Service recording_;
};

void SetServerOptions(grpc::ServerBuilder& builder, const MemoryBudget& budget) {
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
    SetServerOptions(builder, node_.options().config.budget());
    const unsigned loops = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 16U);
    for (unsigned i = 0; i < loops; ++i) loops_.emplace_back(builder.AddCompletionQueue());
    builder.RegisterAsyncGenericService(&service_);
    reflected_.RegisterWith(builder);

    server_ = builder.BuildAndStart();
    if (server_ == nullptr) return Unavailable("gRPC's server did not start");
    for (EventLoop& loop : loops_) {
      environments_.push_back({node_, service_, loop, pool_, calls_});
      GrpcCall::AcceptNext(environments_.back());
      loop.Start();
    }
    listener_->Start([this](int socket) { Serve(socket); });
    return absl::OkStatus();
  }

  Address address() const override { return address_; }

 private:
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

  Node& node_;
  Address address_;
  std::atomic<size_t> calls_ = 0;
  grpc::AsyncGenericService service_;
  ReflectedServices reflected_;
  std::deque<GrpcCall::Environment> environments_;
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
