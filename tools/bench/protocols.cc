// The least of HTTP/2 (RFC 9113) that opens one gRPC stream, and of NATS's client protocol.
#include <cstdint>
#include <utility>

#include "core/match/status.h"
#include "core/match/text.h"
#include "tools/bench/crowd.h"

namespace reel::bench {
namespace {

std::string BigEndian(size_t number, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(number >> 8 * bytes);
  return text;
}

size_t FromBigEndian(std::string_view bytes) {
  size_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

class Http2 final : public Protocol {
 public:
  Http2(std::string_view route, std::string_view request, std::string_view token) {
    constexpr size_t kInitialWindowSetting = 4;
    constexpr size_t kWindow = 1 << 30;
    const std::string headers =
        Header(":method", "POST") + Header(":scheme", "http") + Header(":path", route) +
        Header(":authority", "localhost") + Header("content-type", "application/grpc") +
        Header("te", "trailers") + Header("authorization", "Bearer " + std::string(token));
    greeting_ =
        "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" +
        Frame(kSettings, 0, 0, BigEndian(kInitialWindowSetting, 2) + BigEndian(kWindow, 4)) +
        Frame(kWindowUpdate, 0, 0, BigEndian(kWindow, 4)) +
        Frame(kHeaders, kEndHeaders, 1, headers) +
        Frame(kData, kEndStream, 1, BigEndian(request.size(), kPrefixBytes).append(request));
  }

  std::string Greeting() const override { return greeting_; }

  absl::Status Parse(std::string_view& bytes, std::string& answer,
                     const Deliver& deliver) override {
    while (bytes.size() >= kHeadBytes) {
      const size_t length = FromBigEndian(bytes.substr(0, 3));
      if (bytes.size() < kHeadBytes + length) break;
      const char type = bytes[3];
      const char flags = bytes[4];
      const std::string_view body = bytes.substr(kHeadBytes, length);
      bytes.remove_prefix(kHeadBytes + length);
      if (type == kData) data_.append(body);
      if ((type == kSettings || type == kPing) && (flags & kAck) == 0)
        answer += Frame(type, kAck, 0, type == kPing ? body : "");
      if (type == kReset || type == kGoAway || (type == kHeaders && (flags & kEndStream) != 0))
        return Unavailable("a viewer's stream has ended: {}", Printable(body));
    }
    while (data_.size() >= kPrefixBytes) {
      const size_t length = FromBigEndian(std::string_view(data_).substr(0, kPrefixBytes));
      if (data_.size() < kPrefixBytes + length) break;
      deliver(std::string_view(data_).substr(kPrefixBytes, length));
      data_.erase(0, kPrefixBytes + length);
    }
    return absl::OkStatus();
  }

 private:
  enum Type : char { kData, kHeaders, kReset = 3, kSettings, kPing = 6, kGoAway, kWindowUpdate };
  enum Flag : char { kAck = 1, kEndStream = 1, kEndHeaders = 4 };
  static constexpr size_t kHeadBytes = 9;
  static constexpr int kPrefixBytes = 5;  // Of a gRPC message: "not compressed", and its length.

  static std::string Frame(char type, char flags, size_t stream, std::string_view body) {
    return (BigEndian(body.size(), 3) + type + flags + BigEndian(stream, 4)).append(body);
  }

  // A literal that is neither indexed nor compressed (RFC 7541), of under 16 KiB.
  static std::string Header(std::string_view name, std::string_view value) {
    const size_t over = value.size() - 127;
    const std::string length =
        value.size() < 127 ? BigEndian(value.size(), 1)
                           : "\x7F" + BigEndian(over % 128 + 128, 1) + BigEndian(over / 128, 1);
    return (BigEndian(name.size(), 2).append(name) + length).append(value);
  }

  std::string greeting_;
  std::string data_;
};

class Nats final : public Protocol {
 public:
  explicit Nats(std::string subject) : subject_(std::move(subject)) {}

  std::string Greeting() const override {
    return "CONNECT {\"verbose\":false}\r\n" +
           (subject_.empty() ? "" : "SUB " + subject_ + " 1\r\n");
  }

  absl::Status Parse(std::string_view& bytes, std::string& answer,
                     const Deliver& deliver) override {
    for (size_t end = 0; (end = bytes.find("\r\n")) != std::string_view::npos;) {
      const std::string_view line = bytes.substr(0, end);
      end += 2;
      if (line.starts_with("MSG ")) {
        const size_t length = std::stoul(std::string(line.substr(line.rfind(' '))));
        if (bytes.size() < end + length + 2) break;
        deliver(bytes.substr(end, length));
        end += length + 2;
      }
      if (line == "PING") answer += "PONG\r\n";
      if (line.starts_with("-ERR")) return Unavailable("NATS says {}", Printable(line));
      bytes.remove_prefix(end);
    }
    return absl::OkStatus();
  }

 private:
  const std::string subject_;
};

}  // namespace

std::unique_ptr<Protocol> GrpcStream(std::string_view route, std::string_view request,
                                     std::string_view token) {
  return std::make_unique<Http2>(route, request, token);
}

std::unique_ptr<Protocol> NatsSubscription(std::string subject) {
  return std::make_unique<Nats>(std::move(subject));
}

std::string NatsPublication(std::string_view subject, std::string_view message) {
  return fmt::format("PUB {} {}\r\n{}\r\n", subject, message.size(), message);
}

}  // namespace reel::bench
