// One thread, on which all the steps of its connections and their calls are taken.
#pragma once

#include <thread>
#include <unordered_set>
#include <utility>

#include "services/net/asio.h"

namespace reel {

class GrpcConnection;

class EventLoop {
 public:
  EventLoop() : thread_([this] { io_.run(); }) {}
  // Waits until nothing is left to do. Requires: its connections have been closed.
  ~EventLoop() { work_.reset(); }

  asio::io_context& io() { return io_; }
  // Any thread may call it. However many tasks are posted at once, the loop is woken once.
  void Post(auto task) { asio::post(io_, std::move(task)); }
  // Those that are open. Only the loop's own thread may use it.
  std::unordered_set<GrpcConnection*>& connections() { return connections_; }

 private:
  std::unordered_set<GrpcConnection*> connections_;
  asio::io_context io_{/*concurrency_hint=*/1};
  asio::executor_work_guard<asio::io_context::executor_type> work_{io_.get_executor()};
  std::jthread thread_;
};

}  // namespace reel
