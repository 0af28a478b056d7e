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

}  // namespace

Crowd::Crowd() : epoll_(epoll_create1(EPOLL_CLOEXEC)) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

Crowd::~Crowd() {
  for (const Member& member : members_) close(member.socket);
  close(epoll_);
}

absl::Status Crowd::Join(const std::string& address, std::unique_ptr<Protocol> protocol) {
  REEL_ASSIGN_OR_RETURN(const Address parsed, Address::Parse(address));
  const sockaddr_in target{
      .sin_family = AF_INET, .sin_port = htons(parsed.port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd < 0) return SystemFailure("cannot open another socket");
  epoll_event event{.events = EPOLLIN, .data = {.u64 = members_.size()}};
  members_.push_back({fd, std::move(protocol)});
  // Closing then leaves no port waiting, which the next crowd would be short of.
  const linger reset{.l_onoff = 1};
  const int on = 1;
  if (setsockopt(fd, SOL_SOCKET, SO_LINGER, &reset, sizeof(reset)) != 0 ||
      setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)) != 0 ||
      connect(fd, reinterpret_cast<const sockaddr*>(&target), sizeof(target)) != 0 ||
      epoll_ctl(epoll_, EPOLL_CTL_ADD, fd, &event) != 0)
    return SystemFailure("cannot connect to " + address);
  return Flush(members_.size() - 1);
}

absl::Status Crowd::Flush(size_t member) {
  const std::string bytes = std::exchange(members_[member].protocol->unsent, "");
  const bool sent = bytes.empty() || send(members_[member].socket, bytes.data(), bytes.size(),
                                          MSG_NOSIGNAL) == std::ssize(bytes);
  return sent ? absl::OkStatus() : SystemFailure("cannot send");
}

absl::Status Crowd::Listen(const Hear& hear) {
  std::array<epoll_event, 256> events;
  std::array<char, 1 << 16> block;
  const int count = epoll_wait(epoll_, events.data(), events.size(), /*timeout=*/1);
  for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
    const size_t number = event.data.u64;
    Member& member = members_[number];
    const ssize_t size = read(member.socket, block.data(), block.size());
    if (size <= 0) return Unavailable("the server has cut off client {}", number);
    std::string_view bytes = member.unparsed.append(block.data(), size);

    REEL_RETURN_IF_ERROR(member.protocol->Parse(
        bytes, [&](uint32_t call, std::string_view message) { hear(number, call, message); }));
    member.unparsed.erase(0, member.unparsed.size() - bytes.size());
    REEL_RETURN_IF_ERROR(Flush(number));
  }
  return absl::OkStatus();
}

}  // namespace reel::bench
