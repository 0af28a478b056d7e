#include <algorithm>

#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"

#include "core/match/response_stream.h"
#include "reel/v1/service.grpc.pb.h"
#include "services/fronts/front.h"
#include "services/fronts/grpc_calls.h"

namespace reel {
namespace {

using Context = grpc::CallbackServerContext;

class GrpcFront final : public Front,
                        v1::Recording::CallbackService,
                        v1::Playback::CallbackService,
                        v1::Catalog::CallbackService {
 public:
  explicit GrpcFront(Node& node) : node_(node) {}

  ~GrpcFront() override {
    if (server_ != nullptr) server_->Shutdown(std::chrono::system_clock::now());
  }

  absl::Status Listen(const Address& address) {
    static std::once_flag once;
    std::call_once(once, [] {
      grpc::EnableDefaultHealthCheckService(true);
      grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    });
    grpc::ServerBuilder builder;
    int port = 0;
    builder.AddListeningPort(address.ToString(), grpc::InsecureServerCredentials(), &port);
    // Otherwise a second service would silently share the port, and half the calls.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
    builder.RegisterService(static_cast<v1::Recording::CallbackService*>(this));
    builder.RegisterService(static_cast<v1::Playback::CallbackService*>(this));
    builder.RegisterService(static_cast<v1::Catalog::CallbackService*>(this));
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) {
      return Unavailable(
          "cannot listen for gRPC on {}: the port is in use, or the host is not this machine",
          address.ToString());
    }
    address_ = {address.host, static_cast<uint16_t>(port)};
    return absl::OkStatus();
  }

  Address address() const override { return address_; }

 private:
  grpc::ServerBidiReactor<v1::RecordRequest, v1::RecordResponse>* Record(
      Context* /*context*/) override {
    return RecordCall::Start(node_);
  }

  grpc::ServerWriteReactor<v1::ReadResponse>* Read(Context* /*context*/,
                                                   const v1::ReadRequest* request) override {
    return ClipCall::Start<ClipCall>(node_, pool_, FromWire(*request));
  }

  grpc::ServerWriteReactor<v1::ReadResponse>* KillCam(Context* /*context*/,
                                                      const v1::KillCamRequest* request) override {
    return ClipCall::Start<ClipCall>(node_, pool_, FromWire(*request));
  }

  grpc::ServerUnaryReactor* GetMatch(Context* context, const v1::GetMatchRequest* request,
                                     v1::MatchInfo* response) override {
    return Answer(context, &Store::GetMatch, request, response);
  }

  grpc::ServerUnaryReactor* ListMatches(Context* context, const v1::ListMatchesRequest* request,
                                        v1::ListMatchesResponse* response) override {
    return Answer(context, &Store::ListMatches, request, response);
  }

  grpc::ServerUnaryReactor* ListEvents(Context* context, const v1::ListEventsRequest* request,
                                       v1::ListEventsResponse* response) override {
    return Answer(context, &Store::ListEvents, request, response);
  }

  grpc::ServerUnaryReactor* ListHighlights(Context* /*context*/,
                                           const v1::ListHighlightsRequest* request,
                                           v1::ListHighlightsResponse* response) override {
    return HighlightsCall::Start<HighlightsCall>(node_, pool_, *request, *response);
  }

  grpc::ServerUnaryReactor* Answer(Context* context, auto method, const auto* request,
                                   auto* response) {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    pool_.Post([=, this] {
      auto result = (node_.store().*method)(*request);
      if (result.ok()) response->Swap(&*result);
      reactor->Finish(ToGrpc(result.status()));
    });
    return reactor;
  }

  Node& node_;
  TaskPool pool_{std::clamp(std::thread::hardware_concurrency(), 2U, 16U)};
  Address address_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Front>> ServeGrpc(Node& node, const Address& address) {
  auto front = std::make_unique<GrpcFront>(node);
  REEL_RETURN_IF_ERROR(front->Listen(address));
  return front;
}

}  // namespace reel
