// A connection to NATS, with the few operations that a cluster needs. It connects in the
// background, and reconnects for as long as it lives, even if its login is refused.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <thread>

#include "absl/status/statusor.h"

#include "core/port/mutex.h"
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
    uint64_t sequence = 0;       // It is set if the message is a stream's echo.
    bool no_responders = false;  // It only says that no one was listening for a request.
  };
  // Once it is destroyed, its handler is neither running nor ever called again.
  using Subscription = std::shared_ptr<void>;

  struct Stream {
    std::string name;
    std::string subject;
    std::string echo;  // The subject on which its leader repeats each message that it has stored.
    double max_age_hours = 0;
  };
  struct StreamInfo {
    uint64_t first = 0;  // The sequence numbers of its oldest and newest messages.
    uint64_t last = 0;
    bool as_configured = true;  // Whether it keeps messages for as long as Stream says.
  };
  struct StoredMessage {
    uint64_t sequence = 0;
    std::string bytes;
  };

  static absl::StatusOr<std::unique_ptr<NatsConnection>> Connect(const ClusterConfig& config,
                                                                 Log log);
  ~NatsConnection();

  // Not OK while it is not connected, or the servers are not set up as they must be.
  absl::Status status() const;

  // It does not wait. A message that cannot be sent now is dropped.
  void Publish(const std::string& subject, std::string_view bytes, const std::string& reply = "");
  // The handler runs on a thread of its own.
  Subscription Subscribe(const std::string& subject, std::function<void(const Message&)> handler);

  // These block for up to a second. A stream or message that is absent is NotFound.
  absl::Status Append(const Stream& stream, std::string_view bytes);
  absl::StatusOr<StreamInfo> GetStreamInfo(const Stream& stream);
  absl::StatusOr<std::string> Get(const Stream& stream, uint64_t sequence);
  // Updates the stream if it exists, and otherwise creates it.
  absl::Status Configure(const Stream& stream, bool exists);
  absl::Status PurgeThrough(const Stream& stream, uint64_t sequence);

  // Asks the stream's leader for a message, and does not wait. Its answer goes to `reply`.
  void RequestMessage(const Stream& stream, uint64_t sequence, const std::string& reply);
  // Gives nothing if the answer is a refusal.
  static std::optional<StoredMessage> ParseAnswer(std::string_view answer);

 private:
  struct Connection;
  class Subscriber;
  struct Options;

  explicit NatsConnection(Log log);

  absl::Status SetOptions(const ClusterConfig& config);
  absl::Status OpenConnection();
  void ReopenIfClosed();
  std::shared_ptr<Connection> current_connection() const;
  // Fails as `status` does.
  absl::StatusOr<std::shared_ptr<Connection>> UsableConnection() const;

  const Log log_;
  const std::unique_ptr<Options> options_;
  bool was_closed_ = false;  // The library has closed it, and it has not been connected since.

  mutable Mutex mutex_;
  // After Connect, only the thread in `reopening_` changes it.
  std::shared_ptr<Connection> connection_ ABSL_GUARDED_BY(mutex_);
  std::set<Subscriber*> subscribers_ ABSL_GUARDED_BY(mutex_);
  std::jthread reopening_;
};

}  // namespace reel
