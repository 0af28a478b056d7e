// The addresses of a service, and which of them is in use.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <string>

#include "absl/status/status.h"

#include "reel/client.h"
#include "reel/v1/service.grpc.pb.h"

namespace reel {

struct Endpoint {
  Endpoint(std::string address, std::shared_ptr<grpc::ChannelInterface> to)
      : name(std::move(address)),
        channel(std::move(to)),
        recording(channel),
        playback(channel),
        catalog(channel) {}

  std::string name;
  std::shared_ptr<grpc::ChannelInterface> channel;
  v1::Recording::Stub recording;
  v1::Playback::Stub playback;
  v1::Catalog::Stub catalog;
};

// Safe to use from any thread.
class Endpoints {
 public:
  Endpoints(const std::string& addresses, ClientOptions options);

  // Unless this is OK, there are no endpoints.
  const absl::Status& status() const { return status_; }
  const ClientOptions& options() const { return options_; }
  size_t size() const { return all_.size(); }
  // The endpoint to use next. If it could not be reached last time, this waits a moment for it.
  size_t Pick();
  Endpoint& at(size_t index) { return all_[index]; }

  std::unique_ptr<grpc::ClientContext> NewContext() const;
  // Puts a call's outcome in Reel's words, and moves on from an endpoint that could not be reached.
  absl::Status Conclude(size_t index, const grpc::Status& outcome);

 private:
  ClientOptions options_;
  absl::Status status_;
  std::deque<Endpoint> all_;
  std::atomic<size_t> current_ = 0;
};

}  // namespace reel
