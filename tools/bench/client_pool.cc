#include "tools/bench/client_pool.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <span>
#include <system_error>
#include <utility>

#include "core/base/address.h"
#include "core/base/status.h"

namespace reel::bench {
namespace {

absl::Status SystemFailure(std::string_view what) {
  return Unavailable("{}: {}", what, std::generic_category().message(errno));
}

// On failure, errno says why.
bool ConnectToLoopback(int fd, uint16_t port) {
  // Closing with a reset leaves no port in TIME_WAIT, which the next pool would be short of.
  const linger reset{.l_onoff = 1};
  if (setsockopt(fd, SOL_SOCKET, SO_LINGER, &reset, sizeof(reset)) != 0) return false;
  const int on = 1;
  if (setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)) != 0) return false;
  const sockaddr_in target{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  return connect(fd, reinterpret_cast<const sockaddr*>(&target), sizeof(target)) == 0;
}

}  // namespace

ClientPool::ClientPool() : epoll_(epoll_create1(EPOLL_CLOEXEC)) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

ClientPool::~ClientPool() {
  for (const Connection& connection : connections_) close(connection.socket);
  close(epoll_);
}

absl::Status ClientPool::Add(const std::string& address, std::unique_ptr<ClientProtocol> protocol) {
  REEL_ASSIGN_OR_RETURN(const Address parsed, Address::Parse(address));
  const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd < 0) return SystemFailure("cannot open another socket");
  const size_t client = connections_.size();
  connections_.push_back({fd, std::move(protocol)});
  epoll_event event{.events = EPOLLIN, .data = {.u64 = client}};
  if (!ConnectToLoopback(fd, parsed.port) || epoll_ctl(epoll_, EPOLL_CTL_ADD, fd, &event) != 0) {
    return SystemFailure("cannot connect to " + address);
  }
  return Flush(client);
}

absl::Status ClientPool::Flush(size_t client) {
  const Connection& connection = connections_[client];
  REEL_ASSIGN_OR_RETURN(const std::string bytes, connection.protocol->TakeOutput());
  if (bytes.empty()) return absl::OkStatus();
  const ssize_t sent = send(connection.socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (sent != std::ssize(bytes)) return SystemFailure("cannot send");
  return absl::OkStatus();
}

absl::Status ClientPool::Poll(const MessageHandler& on_message) {
  std::array<epoll_event, 256> events;
  std::array<char, 1 << 16> block;
  const int count = epoll_wait(epoll_, events.data(), events.size(), /*timeout=*/1);
  for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
    const size_t client = event.data.u64;
    Connection& connection = connections_[client];
    const ssize_t size = read(connection.socket, block.data(), block.size());
    if (size <= 0) return Unavailable("the server has cut off client {}", client);
    connection.unparsed.append(block.data(), size);

    std::string_view rest = connection.unparsed;
    REEL_RETURN_IF_ERROR(connection.protocol->Parse(
        rest, [&](uint32_t call, std::string_view message) { on_message(client, call, message); }));
    connection.unparsed.erase(0, connection.unparsed.size() - rest.size());
    REEL_RETURN_IF_ERROR(Flush(client));
  }
  return absl::OkStatus();
}

}  // namespace reel::bench
