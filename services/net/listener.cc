#include "services/net/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>

#include "core/base/status.h"

namespace reel {
namespace {

constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

void SetOption(int socket, int level, int name, int value) {
  setsockopt(socket, level, name, &value, sizeof(value));
}

// The port is in the same place for IPv4 and IPv6.
in_port_t& PortOf(const addrinfo& address) {
  return reinterpret_cast<sockaddr_in*>(address.ai_addr)->sin_port;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::Bind(const Address& address) {
  std::unique_ptr<Listener> listener(new Listener);
  listener->port_ = address.port;
  const bool is_wildcard = address.host == "0.0.0.0" || address.host == "::";
  absl::Status status = listener->BindTo(is_wildcard ? "::" : address.host);
  if (is_wildcard && !status.ok()) status = listener->BindTo("0.0.0.0");  // There is no IPv6.
  REEL_RETURN_IF_ERROR(status);
  return listener;
}

absl::Status Listener::BindTo(const std::string& host) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), "0", &hints, &found); error != 0) {
    return Unavailable("{}", gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);

  int error = 0;
  for (addrinfo* one = found; one != nullptr; one = one->ai_next) {
    const int bound = socket(one->ai_family, SOCK_STREAM | kSocketFlags, 0);
    SetOption(bound, SOL_SOCKET, SO_REUSEADDR, 1);
    SetOption(bound, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    PortOf(*one) = htons(port_);
    if (bind(bound, one->ai_addr, one->ai_addrlen) != 0 || listen(bound, SOMAXCONN) != 0) {
      error = errno;
      close(bound);
      continue;
    }
    sockets_.push_back(bound);
    getsockname(bound, one->ai_addr, &one->ai_addrlen);
    port_ = ntohs(PortOf(*one));
  }
  if (!sockets_.empty()) return absl::OkStatus();
  return Unavailable("{}", std::generic_category().message(error));
}

Listener::~Listener() {
  thread_.request_stop();
  for (const int socket : sockets_) shutdown(socket, SHUT_RDWR);  // This ends the thread's poll.
  thread_ = {};
  for (const int socket : sockets_) close(socket);
}

void Listener::Start(std::function<void(int)> on_accept) {
  thread_ = std::jthread([this, on_accept = std::move(on_accept)](const std::stop_token& stop) {
    Run(stop, on_accept);
  });
}

void Listener::Run(const std::stop_token& stop, const std::function<void(int)>& on_accept) const {
  std::vector<pollfd> waiting;
  waiting.reserve(sockets_.size());
  for (const int socket : sockets_) waiting.push_back({socket, POLLIN});
  while (!stop.stop_requested()) {
    poll(waiting.data(), waiting.size(), -1);
    for (const int socket : sockets_) {
      const int accepted = accept4(socket, nullptr, nullptr, kSocketFlags);
      if (accepted >= 0) {
        SetOption(accepted, IPPROTO_TCP, TCP_NODELAY, 1);
        on_accept(accepted);
      } else if (errno != EAGAIN && !stop.stop_requested()) {
        // With no descriptor at all, accepting again at once would spin.
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
      }
    }
  }
}

}  // namespace reel
