// One call of the gRPC front. On the wire, any gRPC call is a two-way stream of messages, so all
// are served as one. This class admits the caller, and a handler decides what the messages are.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "services/grpc/grpc_stream.h"
#include "services/routes/server_call.h"
#include "services/runtime/task_pool.h"

namespace reel {

class EventLoop;
class GrpcConnection;

// What the front's calls share. It must outlive them.
struct GrpcSite {
  Node& node;
  std::atomic<size_t> calls = 0;         // How many exist. It is notified on falling to 0.
  std::atomic<size_t> unread_bytes = 0;  // Of requests that have come, or partly come.
  TaskPool pool;
};

// Every method but Wake must be called on the call's event loop.
class GrpcCall final : public std::enable_shared_from_this<GrpcCall> {
 public:
  class Handler {
   public:
    virtual ~Handler() = default;
    // Starts whatever can be started. It is called whenever anything has happened, for as long as
    // the call is open and its token is good.
    virtual void Proceed(GrpcCall& call) = 0;
    virtual bool needs_token() const { return true; }
  };

  // The connection must last until it has closed the stream.
  static std::shared_ptr<GrpcCall> Make(GrpcSite& site, EventLoop& loop, GrpcConnection& connection,
                                        int32_t stream);

  // Takes the call's next steps. It is first called once the request's headers have come, and must
  // be called again once the stream has closed.
  void Run();
  GrpcStream& stream() { return stream_; }

  // The rest is for handlers.

  Node& node() const { return site_.node; }
  ServerCall& server_call() { return server_call_; }

  // As GrpcStream::Read, except that a bad request finishes the call.
  std::optional<std::string_view> Read();
  // Nothing else of the call runs until the work is done.
  void RunOnPool(std::function<void()> work);
  // Has the call run again.
  void Wake();

 private:
  GrpcCall(GrpcSite& site, EventLoop& loop, GrpcConnection& connection, int32_t stream);

  absl::Status Admit();
  void EndIfTokenHasLapsed();
  void EndIfHoldingTooMuch();
  void ReportOutcome();
  void OnPoolDone();
  void RunAndFlush();

  GrpcSite& site_;
  EventLoop& loop_;
  GrpcConnection& connection_;
  GrpcStream stream_;
  std::shared_ptr<void> tokenless_slot_;

  std::atomic<bool> woken_ = false;
  bool on_pool_ = false;
  bool has_reported_outcome_ = false;
  bool ran_while_on_pool_ = false;
  std::optional<int64_t> lapsed_ms_;  // When its token was found to be no longer good.
  absl::Status admission_;

  std::unique_ptr<Handler> handler_;  // Null until it has first run.
  ServerCall server_call_{site_.node, [this] { Wake(); }};
};

}  // namespace reel
