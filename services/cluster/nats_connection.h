// A connection to NATS, with the few operations that a cluster needs. It connects in the
// background, and reconnects for as long as it lives, even if its login is refused.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <thread>

#include "absl/status/statusor.h"

#include "services/config/cluster_config.h"
#include "services/runtime/log.h"

namespace reel {

// Safe to use from any thread.
class NatsConnection {
 public:
  struct Message {
    std::string_view subject;
    std::string_view reply;
    std::string_view bytes;
    uint64_t sequence = 0;    // If it is from a stream.
    bool unanswered = false;  // It only says that no one was listening for a request.
  };
  // Once it is destroyed, its handler is neither running nor ever called again.
  using Subscription = std::shared_ptr<void>;

  struct Stream {
    std::string name;
    std::string subject;
    std::string echo;  // The subject on which its leader repeats each message that it has stored.
    double hours = 0;
  };
  struct Extent {
    uint64_t first = 0;
    uint64_t last = 0;
    bool as_configured = true;
  };

  static absl::StatusOr<std::unique_ptr<NatsConnection>> Connect(const ClusterConfig& config,
                                                                 Log log);
  ~NatsConnection();

  // Not OK while it is not connected, or the servers are not set up as they must be.
  absl::Status status() const;

  // Neither sure nor slow: what cannot be sent now is dropped.
  void Publish(const std::string& subject, std::string_view bytes, const std::string& reply = "");
  // The handler runs on a thread of its own.
  Subscription Subscribe(const std::string& subject, std::function<void(const Message&)> handler);

  // These block for up to a second. A stream or message that is absent is NotFound.
  absl::Status Append(const Stream& stream, std::string_view bytes);
  absl::StatusOr<Extent> Measure(const Stream& stream);
  absl::StatusOr<std::string> Get(const Stream& stream, uint64_t sequence);
  absl::Status Configure(const Stream& stream, bool exists);
  absl::Status PurgeThrough(const Stream& stream, uint64_t sequence);
  // Has a replica send the message to `reply`, if it has it.
  void AskFor(const Stream& stream, uint64_t sequence, const std::string& reply);

 private:
  struct Connection;
  class Subscriber;
  struct Options;

  explicit NatsConnection(Log log);

  absl::Status Dial();
  void RedialIfClosed();
  absl::StatusOr<std::shared_ptr<Connection>> Connected() const;

  const Log log_;
  const std::unique_ptr<Options> options_;
  bool was_closed_ = false;  // It has been, and has not been connected since.

  mutable std::mutex mutex_;
  std::shared_ptr<Connection> connection_;  // Once connected, only `redialling_` changes it.
  std::set<Subscriber*> subscribers_;
  std::jthread redialling_;
};

}  // namespace reel
