#include "tests/support/network.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "reel/client.h"
#include "services/access/token.h"
#include "services/grpc/grpc_front.h"
#include "services/http/http_front.h"
#include "services/node/node.h"
#include "tests/support/checks.h"

namespace reel::test {
namespace {

constexpr int kPollMs = 5;

}  // namespace

TestService::TestService(Access access, const std::string& toml)
    : access_(access), config_(data_.Write("reeld.toml", toml)) {
  Start();
  client_ = As({Scope::kAdmin});
}

TestService::~TestService() = default;

const Key& TestService::key() {
  static const Key secret = Must(Key::Parse(std::string(32, 'k')));
  return secret;
}

std::string TestService::Token(Grant grant) const {
  grant.expires_ms = std::min(grant.expires_ms, now_ms() + Duration(std::chrono::years(1)).count());
  return access_ == kOpen ? "" : Must(Mint(grant, key()));
}

std::unique_ptr<Service> TestService::As(const Grant& grant) const {
  return Connect(address_, {.token = Token(grant)});
}

void TestService::Stop() {
  http_.reset();
  front_.reset();
  node_.reset();
}

void TestService::Start() {
  node_ = Must(Node::Open(
      data_ / "store", {.config = Must(LoadConfig(config_)),
                        .now_ms = [this, step = clock_step_ms_.load()] { return now_ms_ + step; },
                        .wall_ms = [this] { return now_ms_ + clock_step_ms_; }}));
  if (access_ == kWithTokens) node_->authenticator().SetKeys({key()}, key());
  front_ = Must(ServeGrpc(*node_, Must(Address::Parse(address_))));
  address_ = front_->address().ToString();
  http_ = Must(ServeHttp(*node_, {"127.0.0.1", 0}));
}

void TestService::AwaitAbandonment(const std::string& match) {
  const bool abandoned = Eventually([&] {
    Pass(Duration(250));
    return Must(client().Info(match)).state == MatchState::kAbandoned;
  });
  if (!abandoned) throw std::runtime_error("the match stays live");
}

std::string TestService::http() const { return http_->address().ToString(); }

Relay::Relay(const std::string& target) : listener_(ListenOnLoopback(address_)) {
  thread_ = std::jthread([this, target] {
    for (pollfd waiting{listener_, POLLIN}; !stopping_;) {
      if (poll(&waiting, 1, kPollMs) == 1) {
        Serve(accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC), target);
      }
      if (cut_) {
        lose_replies_ = false;
        lose_requests_ = false;
        cut_ = false;
      }
    }
  });
}

Relay::~Relay() {
  stopping_ = true;
  thread_.join();
  close(listener_);
}

void Relay::Cut() {
  cut_ = true;
  Eventually([&] { return !cut_; });
}

void Relay::Serve(int client, const std::string& target) {
  if (resets_ > 0) {
    --resets_;
    const linger reset{.l_onoff = 1};
    pollfd request{client, POLLIN};
    poll(&request, 1, static_cast<int>(Duration(kForever).count()));
    setsockopt(client, SOL_SOCKET, SO_LINGER, &reset, sizeof(reset));
    close(client);
    return;
  }
  std::array<pollfd, 2> ends = {{{client, POLLIN}, {Dial(target), POLLIN}}};
  std::array<char, 1 << 16> bytes;
  for (bool open = true; open && !cut_ && !stopping_;) {
    poll(ends.data(), ends.size(), kPollMs);
    for (int from = 0; from < 2 && open; ++from) {
      if (ends[from].revents == 0) continue;
      const ssize_t size = read(ends[from].fd, bytes.data(), bytes.size());
      open = size > 0;
      if (open && (from == 0 ? lose_requests_ : lose_replies_)) {
        lost_bytes_ += size;
      } else if (open) {
        open = send(ends[1 - from].fd, bytes.data(), size, MSG_NOSIGNAL) == size;
      }
    }
  }
  for (const pollfd& end : ends) close(end.fd);
  ++closed_;
}

std::string HttpReply::Header(const std::string& name) const {
  const size_t found = head.find("\r\n" + name + ": ");
  if (found == std::string::npos) return "";
  const size_t start = found + name.size() + 4;
  return head.substr(start, head.find('\r', start) - start);
}

HttpReply Get(const std::string& address, const std::string& target, const std::string& headers) {
  const std::string host = headers.starts_with("Host:") ? "" : "Host: localhost\r\n";
  const std::string bytes = Exchange(
      address, "GET " + target + " HTTP/1.1\r\nConnection: close\r\n" + host + headers + "\r\n");
  size_t at = bytes.find("\r\n\r\n") + 4;
  HttpReply reply{std::stoi(bytes.substr(bytes.find(' '))), bytes.substr(0, at), bytes.substr(at)};
  if (reply.Header("Transfer-Encoding") != "chunked") return reply;
  reply.body.clear();
  for (reply.whole = false; at < bytes.size();) {
    const size_t size = std::stoul(bytes.substr(at, 16), nullptr, 16);
    at = bytes.find('\n', at) + 1;
    reply.body.append(bytes, at, size);
    reply.whole = size == 0;
    at += size + 2;
  }
  return reply;
}

std::vector<std::string> MessagesIn(std::string_view body) {
  std::vector<std::string> messages;
  while (!body.empty()) {
    size_t size = 0;
    for (const char byte : body.substr(0, 4)) size = size << 8 | static_cast<uint8_t>(byte);
    messages.emplace_back(body.substr(4, size));
    body.remove_prefix(4 + size);
  }
  return messages;
}

double Metric(const std::string& http_address, const std::string& name) {
  const std::string text = Get(http_address, "/metrics").body;
  return std::stod(text.substr(text.find("\n" + name + " ") + name.size() + 2));
}

}  // namespace reel::test
