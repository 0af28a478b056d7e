// What every call of the gRPC front shares: it is admitted, ended when its token is, and moves
// bytes. On the wire, any gRPC call is a two-way stream, so all are served as one.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "grpcpp/generic/async_generic_service.h"

#include "services/grpc/event_loop.h"
#include "services/routes/router.h"
#include "services/runtime/task_pool.h"

namespace reel {

class Call : public EventLoop::Task, public std::enable_shared_from_this<Call> {
 public:
  // Where calls of one method come from, on one loop.
  struct Door {
    Node& node;
    EventLoop& loop;
    TaskPool& pool;
    std::function<std::unique_ptr<Call>(const Door&)> make;
    std::function<void(grpc::GenericServerContext*, grpc::GenericServerAsyncReaderWriter*,
                       void* tag)>
        request;
    std::atomic<size_t>& calls;  // How many there are. It is notified on falling to 0.
  };

  // Waits for the next call, and when that comes for the one after, until the server shuts down.
  static void Await(const Door& door);

  void Run() final;

 protected:
  explicit Call(const Door& door) : door_(door) {}

  // Starts whatever can be started. It runs on the loop whenever anything has happened, for as long
  // as the call is open and its token is good.
  virtual void Proceed() = 0;
  // Lets go of whatever might wake the call.
  virtual void Release() {}
  virtual bool needs_token() const { return true; }

  // Gives the next message if it has come, and otherwise asks for it.
  std::optional<std::string> Read();
  bool read_all() const { return read_.failed(); }
  // One at a time. With `last`, it also finishes the call.
  void Write(SharedMessage message, bool last = false);
  bool writing() const { return write_.pending(); }
  void Finish(absl::Status outcome);
  // Does it on the pool. Nothing else of the call runs until it is done.
  void Offload(std::function<void()> work);
  void Wake();  // From any thread.

  Node& node() const { return door_.node; }
  const Grant& grant() const { return principal_->grant(); }
  const std::string& unknown_method() const { return context_.method(); }

 private:
  class Return;

  void Admit();
  void Close();

  const Door& door_;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  EventLoop::Operation arrival_;
  EventLoop::Operation read_;
  EventLoop::Operation write_;  // Or the finish.
  EventLoop::Operation open_;
  grpc::ByteBuffer incoming_;
  std::atomic<bool> woken_ = false;
  bool offloaded_ = false;
  bool missed_ = false;  // A turn, while it was offloaded.
  bool arrived_ = false;
  bool finished_ = false;
  Node::Place place_;
  std::optional<Principal> principal_;
  std::optional<int64_t> lapsed_ms_;  // When its token was found to be no longer good.
  std::optional<absl::Status> outcome_;
  std::unique_ptr<Notifier::Watch> ticker_;
};

std::unique_ptr<Call> NewRecordCall(const Call::Door& door);
std::unique_ptr<Call> NewRouteCall(const Call::Door& door, const Route& route);
// Answers gRPC's standard health check, and refuses any other method.
std::unique_ptr<Call> NewStrayCall(const Call::Door& door);

}  // namespace reel
