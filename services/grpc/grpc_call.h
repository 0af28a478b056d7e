// One call of the gRPC front. On the wire, any gRPC call is a two-way stream of bytes, so all are
// served as one. This class moves the bytes, and a handler decides what they are.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "grpcpp/generic/async_generic_service.h"

#include "services/grpc/event_loop.h"
#include "services/routes/server_call.h"
#include "services/runtime/task_pool.h"

namespace reel {

// Every method but Wake must be called on the call's event loop.
class GrpcCall final : public EventLoop::Task, public std::enable_shared_from_this<GrpcCall> {
 public:
  // What the calls on one event loop share. It must outlive them.
  struct Environment {
    Node& node;
    grpc::AsyncGenericService& service;
    EventLoop& loop;
    TaskPool& pool;
    std::atomic<size_t>& calls;  // How many exist. It is notified on falling to 0.
  };

  class Handler {
   public:
    virtual ~Handler() = default;
    // Starts whatever can be started. It is called whenever anything has happened, for as long as
    // the call is open and its token is good.
    virtual void Proceed(GrpcCall& call) = 0;
    virtual bool needs_token() const { return true; }
  };

  // Waits for the next call, and when that comes for the one after, until the server shuts down.
  static void AcceptNext(const Environment& environment);

  void Run() override;

  // The rest is for handlers.

  Node& node() const { return environment_.node; }
  ServerCall& server_call() { return server_call_; }

  // Gives the next message if it has come, and otherwise asks for it.
  std::optional<std::string> Read();
  bool has_read_all() const { return read_.failed(); }

  // Requires: it is not writing. With `last`, it also finishes the call.
  void Write(SharedMessage message, bool last = false);
  bool is_writing() const { return write_.pending(); }
  void Finish(absl::Status outcome);

  // Nothing else of the call runs until the work is done.
  void RunOnPool(std::function<void()> work);
  // Has the call run again.
  void Wake();

 private:
  class PoolDone;

  explicit GrpcCall(const Environment& environment) : environment_(environment) {}

  void OnArrival();
  absl::Status Admit();
  void EndIfTokenHasLapsed();

  const Environment& environment_;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  EventLoop::Operation arrival_;
  EventLoop::Operation read_;
  EventLoop::Operation write_;  // Or the finish.
  EventLoop::Operation open_;   // It is pending until gRPC is done with the call.
  grpc::ByteBuffer incoming_;

  std::atomic<bool> woken_ = false;
  bool on_pool_ = false;
  bool ran_while_on_pool_ = false;
  bool finished_ = false;
  std::optional<int64_t> lapsed_ms_;  // When its token was found to be no longer good.
  std::optional<absl::Status> outcome_;

  std::unique_ptr<Handler> handler_;  // Null until the call has arrived.
  ServerCall server_call_{environment_.node, [this] { Wake(); }};
};

}  // namespace reel
