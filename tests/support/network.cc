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

HttpReply ParseReply(const std::string& bytes) {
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
  return Connect(address(), {.token = Token(grant)});
}

void TestService::Stop() {
  http_.reset();
  front_.reset();
  reserved_ports_.emplace_back(http_address_);
  reserved_ports_.emplace_back(grpc_address_);
  node_.reset();
}

void TestService::Start() {
  node_ = Must(Node::Open(
      data_ / "store", {.config = Must(LoadConfig(config_)),
                        .now_ms = [this, step = clock_step_ms_.load()] { return now_ms_ + step; },
                        .wall_ms = [this] { return now_ms_ + clock_step_ms_; }}));
  if (access_ == kWithTokens) node_->authenticator().SetKeys({key()}, key());
  front_ = Must(ServeGrpc(*node_, Must(Address::Parse(grpc_address_))));
  grpc_address_ = front_->address().ToString();
  http_ = Must(ServeHttp(*node_, Must(Address::Parse(http_address_))));
  http_address_ = http_->address().ToString();
}

void TestService::AwaitAbandonment(const std::string& match) {
  const bool abandoned = Eventually([&] {
    Pass(Duration(250));
    return Must(client().Info(match)).state == MatchState::kAbandoned;
  });
  if (!abandoned) throw std::runtime_error("the match stays live");
}

Relay::Relay(const std::string& target) : listener_(ListenOnLoopback(address_)) {
  const size_t scheme_size = target.starts_with(kHttpScheme) ? kHttpScheme.size() : 0;
  address_.insert(0, target.substr(0, scheme_size));
  thread_ = std::jthread(&Relay::Run, this, target.substr(scheme_size));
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

void Relay::Run(const std::string& target) {
  while (!stopping_) {
    std::vector<pollfd> sockets = {{listener_, POLLIN}};
    for (const Ends& ends : connections_) {
      for (const int end : ends) sockets.push_back({end, POLLIN});
    }
    poll(sockets.data(), sockets.size(), kPollMs);

    const bool cut = cut_;
    auto ready = sockets.begin() + 1;
    std::erase_if(connections_, [&](const Ends& ends) {
      bool open = !cut;
      for (int from = 0; from < 2; ++from, ++ready) {
        if (open && ready->revents != 0) open = Forward(ends, from);
      }
      if (!open) Close(ends);
      return !open;
    });
    if (cut) {
      lose_replies_ = false;
      lose_requests_ = false;
      cut_ = false;
    }
    if (sockets.front().revents != 0) Accept(target);
  }
  for (const Ends& ends : connections_) Close(ends);
}

void Relay::Accept(const std::string& target) {
  const int client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
  if (resets_ == 0) {
    connections_.push_back({client, Dial(target)});
    return;
  }
  --resets_;
  const linger reset{.l_onoff = 1};
  pollfd request{client, POLLIN};
  poll(&request, 1, static_cast<int>(Duration(kForever).count()));
  setsockopt(client, SOL_SOCKET, SO_LINGER, &reset, sizeof(reset));
  close(client);
}

bool Relay::Forward(const Ends& ends, int from) {
  std::array<char, 1 << 16> bytes;
  const ssize_t size = read(ends[from], bytes.data(), bytes.size());
  if (size <= 0) return false;
  if (from == 0 ? lose_requests_ : lose_replies_) {
    lost_bytes_ += size;
    return true;
  }
  relayed_bytes_ += size;
  return send(ends[1 - from], bytes.data(), size, MSG_NOSIGNAL) == size;
}

void Relay::Close(const Ends& ends) {
  for (const int end : ends) close(end);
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
  return ParseReply(Exchange(
      address, "GET " + target + " HTTP/1.1\r\nConnection: close\r\n" + host + headers + "\r\n"));
}

HttpReply Request(const std::string& address, std::string_view method, const std::string& target,
                  const std::string& body, const std::string& headers) {
  return ParseReply(
      Exchange(address, fmt::format("{} {} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
                                    "Content-Length: {}\r\n{}\r\n{}",
                                    method, target, body.size(), headers, body)));
}

HttpReply Post(const std::string& address, std::string_view method, const std::string& body,
               const std::string& headers) {
  return Request(address, "POST", fmt::format("/v1/rpc{}", method), body,
                 "Content-Type: application/x-protobuf\r\n" + headers);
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
