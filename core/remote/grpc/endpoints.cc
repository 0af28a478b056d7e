#include "core/remote/grpc/endpoints.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "grpcpp/completion_queue.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"

#include "core/base/address.h"
#include "core/base/repeat.h"

namespace reel {
namespace {

// By default a client sends no keepalives, so it waits for ever on a service that has vanished, and
// it backs off for up to two minutes. A client with another address to try can afford to fail fast.
grpc::ChannelArguments ReelChannelArguments(bool fail_fast) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, fail_fast ? 2000 : 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, fail_fast ? 3000 : 10'000);
  // Or else a NAT that has forgotten an idle connection would cost the next kill cam a timeout.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // Despite its name, this is the time allowed to connect.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5000);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return arguments;
}

// While there is no call, gRPC reads its sockets only every five seconds, which is too late for a
// fail-fast client to see that its ping was answered. Polling any queue makes it read them all.
std::jthread StartSocketPoller() {
  return Repeat([queue = std::make_shared<grpc::CompletionQueue>()] {
    void* tag = nullptr;
    bool ok = false;
    queue->AsyncNext(&tag, &ok, std::chrono::system_clock::now() + std::chrono::milliseconds(1));
    return std::chrono::seconds(1);
  });
}

}  // namespace

Endpoints::Endpoints(const std::string& addresses, const ClientOptions& options)
    : tls_(options.tls || !options.tls_roots.empty()) {
  std::vector<std::string> names;
  for (const absl::string_view text : absl::StrSplit(addresses, ',')) {
    const absl::StatusOr<Address> address = Address::Parse({text.data(), text.size()});
    status_.Update(address.status());
    if (address.ok()) names.push_back(address->ToString());
  }
  if (!options.tls_roots.empty() &&
      options.tls_roots.find("-----BEGIN CERTIFICATE") == std::string::npos) {
    status_.Update(InvalidArgument("the certificates to trust are not in PEM"));
  }
  if (!status_.ok()) return;
  const std::shared_ptr<grpc::ChannelCredentials> credentials =
      tls_ ? grpc::SslCredentials({.pem_root_certs = options.tls_roots})
           : grpc::InsecureChannelCredentials();
  const bool fail_fast = names.size() > 1;
  for (const std::string& name : names) {
    // The scheme keeps a host that is called "unix" from being taken for a scheme itself.
    const std::string target = "dns:///" + name;
    all_.push_back(
        {name, grpc::CreateCustomChannel(target, credentials, ReelChannelArguments(fail_fast))});
  }
  if (fail_fast) poller_ = StartSocketPoller();
}

std::string Endpoints::service_name() const {
  std::set<std::string> names;
  for (const Endpoint& endpoint : all_) names.insert(endpoint.name);
  return absl::StrJoin(names, ",");
}

size_t Endpoints::Pick() {
  // A channel reconnects only while some thread waits on it, or else every five seconds, and calls
  // on one that is down fail without waiting.
  const size_t index = current_;
  grpc::ChannelInterface& channel = *all_[index].channel;
  if (channel.GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_TRANSIENT_FAILURE) {
    channel.WaitForConnected(std::chrono::system_clock::now() + std::chrono::milliseconds(250));
  }
  return index;
}

std::unique_ptr<grpc::ClientContext> NewContext(const std::string& token) {
  auto context = std::make_unique<grpc::ClientContext>();
  if (!token.empty()) context->AddMetadata("authorization", "Bearer " + token);
  return context;
}

bool WasNeverConnected(const grpc::Status& outcome) {
  return outcome.error_message().find("Failed to connect to remote host") != std::string::npos;
}

absl::Status Endpoints::HandleOutcome(size_t index, const grpc::Status& outcome) {
  const std::string& message = outcome.error_message();
  if (outcome.error_code() != grpc::UNAVAILABLE) {
    return {static_cast<absl::StatusCode>(outcome.error_code()), message};
  }
  size_t expected = index;
  current_.compare_exchange_strong(expected, (index + 1) % size());
  if (!message.starts_with("failed to connect")) {
    return Unavailable("reeld at {} is unavailable: {}", all_[index].name, message);
  }
  // gRPC ends its account of a failed connection with the cause.
  const size_t colon = message.rfind(": ");
  const std::string cause =
      colon == std::string::npos ? "" : " (" + message.substr(colon + 2) + ")";
  return Unavailable("cannot reach reeld at {}{}; {}", all_[index].name, cause,
                     ConnectionHint(outcome));
}

std::string_view Endpoints::ConnectionHint(const grpc::Status& outcome) const {
  if (WasNeverConnected(outcome)) return "is it running?";
  if (tls_) return "does it have TLS, with a trusted certificate for that name?";
  return "does it need TLS?";
}

}  // namespace reel
