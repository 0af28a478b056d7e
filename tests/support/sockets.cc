#include "tests/support/sockets.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>

#include "fmt/core.h"

#include "core/base/address.h"
#include "tests/support/checks.h"

namespace reel::test {
namespace {

sockaddr_in Loopback(uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

int NewSocket() {
  const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  return fd;
}

bool IsWholeRequest(const std::string& bytes) {
  constexpr std::string_view kLength = "Content-Length: ";
  const size_t body = bytes.find("\r\n\r\n");
  if (body == std::string::npos) return false;
  const size_t length = bytes.rfind(kLength, body);
  return length == std::string::npos ||
         bytes.size() >= body + 4 + std::stoul(bytes.substr(length + kLength.size(), 20));
}

}  // namespace

int Dial(const std::string& address) {
  if (address.starts_with('/')) {
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    sockaddr_un path{.sun_family = AF_UNIX};
    address.copy(path.sun_path, sizeof(path.sun_path) - 1);
    std::ignore = connect(fd, reinterpret_cast<const sockaddr*>(&path), sizeof(path));
    return fd;
  }
  const int fd = NewSocket();
  const Address parsed = Must(Address::Parse(address));
  sockaddr_in target = Loopback(parsed.port);
  if (parsed.host.starts_with("127.")) inet_pton(AF_INET, parsed.host.c_str(), &target.sin_addr);
  if (connect(fd, reinterpret_cast<const sockaddr*>(&target), sizeof(target)) != 0) {
    shutdown(fd, SHUT_RDWR);
  }
  return fd;
}

int ListenOnLoopback(std::string& address) {
  const int listener = NewSocket();
  sockaddr_in local = Loopback(0);
  socklen_t size = sizeof(local);
  auto* name = reinterpret_cast<sockaddr*>(&local);
  if (bind(listener, name, size) != 0 || listen(listener, 8) != 0 ||
      getsockname(listener, name, &size) != 0) {
    throw std::runtime_error("cannot listen on loopback");
  }
  address = "127.0.0.1:" + std::to_string(ntohs(local.sin_port));
  return listener;
}

std::string Exchange(const std::string& address, const std::string& request,
                     const ExchangeOptions& options) {
  const int fd = Dial(address);
  const timeval timeout{.tv_sec = kForever.count()};
  setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
  send(fd, request.data(), request.size(), MSG_NOSIGNAL);
  if (options.then_hang_up) shutdown(fd, SHUT_WR);
  std::string reply;
  std::array<char, 4096> bytes;
  while (true) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(fd, bytes.data(), bytes.size()));
    if (size <= 0) break;
    reply.append(bytes.data(), size);
    if (options.until && reply.find(*options.until) != std::string::npos) break;
  }
  close(fd);
  return reply;
}

IdleConnections::IdleConnections(const std::string& address, int count) : sockets_(count) {
  for (int& socket : sockets_) socket = Dial(address);
}

IdleConnections::~IdleConnections() {
  for (const int socket : sockets_) close(socket);
}

ReservedPort::ReservedPort(const std::string& address) : socket_(NewSocket()) {
  const int on = 1;
  setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  const sockaddr_in local = Loopback(Must(Address::Parse(address)).port);
  if (bind(socket_, reinterpret_cast<const sockaddr*>(&local), sizeof(local)) != 0) {
    ADD_FAILURE() << address << " is in use already";
  }
}

ReservedPort::~ReservedPort() { close(socket_); }

MockHttp::MockHttp(Handler handler)
    : handler_(std::move(handler)), listener_(ListenOnLoopback(address_)) {
  thread_ = std::jthread([this] {
    while (true) {
      const int client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
      if (client < 0) break;
      Serve(client);
      close(client);
    }
  });
}

MockHttp::~MockHttp() {
  shutdown(listener_, SHUT_RDWR);
  thread_.join();
  close(listener_);
}

std::string MockHttp::Response(int status, const std::string& body) {
  return fmt::format("HTTP/1.1 {} Mock\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}",
                     status, body.size(), body);
}

std::vector<std::string> MockHttp::requests() const {
  const std::lock_guard lock(mutex_);
  return requests_;
}

void MockHttp::Serve(int client) {
  std::string request;
  std::array<char, 4096> bytes;
  while (!IsWholeRequest(request)) {
    const ssize_t size = read(client, bytes.data(), bytes.size());
    if (size <= 0) return;
    request.append(bytes.data(), size);
  }
  {
    const std::lock_guard lock(mutex_);
    requests_.push_back(request);
  }
  const std::string response = handler_(request);
  send(client, response.data(), response.size(), MSG_NOSIGNAL);
}

}  // namespace reel::test
