// The addresses of a service, and which of them is in use.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"

#include "reel/client.h"

namespace reel {

struct Endpoint {
  std::string name;
  std::shared_ptr<grpc::Channel> channel;
};

// Safe to use from any thread.
class Endpoints {
 public:
  Endpoints(const std::string& addresses, const ClientOptions& options);

  // Unless this is OK, there are no endpoints.
  const absl::Status& status() const { return status_; }

  size_t size() const { return all_.size(); }
  std::string service_name() const;  // All the addresses, sorted.
  // The endpoint to use next. If it could not be reached last time, this waits a moment for it.
  size_t Pick();
  const Endpoint& at(size_t index) const { return all_[index]; }

  // Converts the outcome of a call to this endpoint into a status with a helpful message. If the
  // endpoint was unavailable, Pick moves on to the next.
  absl::Status HandleOutcome(size_t index, const grpc::Status& outcome);

 private:
  std::string_view ConnectionHint(const grpc::Status& outcome) const;

  const bool tls_;
  absl::Status status_;
  std::vector<Endpoint> all_;
  std::atomic<size_t> current_ = 0;
  std::jthread poller_;
};

std::unique_ptr<grpc::ClientContext> NewContext(const std::string& token);
// Whether a call failed because nothing accepted its connection.
bool WasNeverConnected(const grpc::Status& outcome);

}  // namespace reel
