#include "tools/bench/protocols.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"

namespace reel::bench {
namespace {

enum FrameType : char { kData, kHeaders, kReset = 3, kSettings, kPing = 6, kGoAway, kWindowUpdate };
enum FrameFlag : char { kAck = 1, kEndStream = 1, kEndHeaders = 4 };
constexpr size_t kHeadBytes = 9;
constexpr int64_t kFrameBytes = 16'384;
constexpr int kPrefixBytes = 5;  // Of a gRPC message: "not compressed", and its length.
constexpr size_t kInitialWindowSetting = 4;

std::string BigEndian(size_t number, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(number >> 8 * bytes);
  return text;
}

uint32_t FromBigEndian(std::string_view bytes) {
  uint32_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

std::string Http2Frame(char type, char flags, size_t stream, std::string_view body) {
  return (BigEndian(body.size(), 3) + type + flags + BigEndian(stream, 4)).append(body);
}

// A literal that is neither indexed nor compressed (RFC 7541), of under 16 KiB.
std::string Http2Header(std::string_view name, std::string_view value) {
  const size_t over = value.size() - 127;
  const std::string length =
      value.size() < 127 ? BigEndian(value.size(), 1)
                         : "\x7F" + BigEndian(over % 128 + 128, 1) + BigEndian(over / 128, 1);
  return (BigEndian(name.size(), 2).append(name) + length).append(value);
}

size_t NumberIn(std::string_view text) {
  size_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

}  // namespace

Grpc::Grpc() {
  constexpr size_t kWindow = 1 << 30;
  unsent =
      "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" +
      Http2Frame(kSettings, 0, 0, BigEndian(kInitialWindowSetting, 2) + BigEndian(kWindow, 4)) +
      Http2Frame(kWindowUpdate, 0, 0, BigEndian(kWindow, 4));
}

uint32_t Grpc::Open(std::string_view route, std::string_view token) {
  const uint32_t id = std::exchange(next_id_, next_id_ + 2);
  calls_[id];
  unsent += Http2Frame(
      kHeaders, kEndHeaders, id,
      Http2Header(":method", "POST") + Http2Header(":scheme", "http") +
          Http2Header(":path", route) + Http2Header(":authority", "localhost") +
          Http2Header("content-type", "application/grpc") + Http2Header("te", "trailers") +
          (token.empty() ? "" : Http2Header("authorization", "Bearer " + std::string(token))));
  return id;
}

void Grpc::Send(uint32_t call, std::string_view message, bool last) {
  Call& open = calls_.at(call);
  open.unsent.append(BigEndian(message.size(), kPrefixBytes)).append(message);
  open.last = last;
  Pump(call, open);
}

void Grpc::Pump(uint32_t id, Call& call) {
  std::string_view rest = call.unsent;
  for (int64_t size = 0;
       (size = std::min({std::ssize(rest), kFrameBytes, window_, call_window_ - call.sent})) > 0;) {
    unsent += Http2Frame(kData, call.last && size == std::ssize(rest) ? kEndStream : 0, id,
                         rest.substr(0, size));
    rest.remove_prefix(size);
    window_ -= size;
    call.sent += size;
  }
  call.unsent.erase(0, call.unsent.size() - rest.size());
}

absl::Status Grpc::Parse(std::string_view& bytes, const Deliver& deliver) {
  while (bytes.size() >= kHeadBytes) {
    const size_t length = FromBigEndian(bytes.substr(0, 3));
    if (bytes.size() < kHeadBytes + length) break;
    REEL_RETURN_IF_ERROR(Take(bytes[3], bytes[4], FromBigEndian(bytes.substr(5, 4)),
                              bytes.substr(kHeadBytes, length), deliver));
    bytes.remove_prefix(kHeadBytes + length);
  }
  return absl::OkStatus();
}

absl::Status Grpc::Take(char type, char flags, uint32_t id, std::string_view body,
                        const Deliver& deliver) {
  const auto call = calls_.find(id);
  const bool open = call != calls_.end();
  if (type == kData && open) {
    std::string_view rest = call->second.received.append(body);
    for (size_t length = 0;
         rest.size() >= kPrefixBytes &&
         rest.size() >= kPrefixBytes + (length = FromBigEndian(rest.substr(0, kPrefixBytes)));
         rest.remove_prefix(kPrefixBytes + length))
      deliver(id, rest.substr(kPrefixBytes, length));
    call->second.received.erase(0, call->second.received.size() - rest.size());
  }
  if ((type == kSettings || type == kPing) && (flags & kAck) == 0)
    unsent += Http2Frame(type, kAck, 0, type == kPing ? body : "");
  for (size_t at = 0; type == kSettings && at < body.size(); at += 6) {
    if (FromBigEndian(body.substr(at, 2)) == kInitialWindowSetting)
      call_window_ = FromBigEndian(body.substr(at + 2, 4));
  }
  if (type == kWindowUpdate && id == 0) window_ += FromBigEndian(body);
  if (type == kWindowUpdate && open) call->second.sent -= FromBigEndian(body);
  if (type == kSettings || type == kWindowUpdate) {
    for (auto& [each, waiting] : calls_) Pump(each, waiting);
  }
  const bool ended = type == kHeaders && (flags & kEndStream) != 0;
  // gRPC spells out a status's message, which every failure has.
  if (type == kGoAway || (type == kReset && open) ||
      (ended && body.find("grpc-message") != std::string_view::npos))
    return Unavailable("a call has failed: {}", Printable(body));
  if (ended) calls_.erase(id);
  return absl::OkStatus();
}

void Nats::Subscribe(std::string_view subject) { unsent += fmt::format("SUB {} 1\r\n", subject); }

void Nats::Publish(std::string_view subject, std::string_view message) {
  unsent += fmt::format("PUB {} {}\r\n{}\r\n", subject, message.size(), message);
}

absl::Status Nats::Parse(std::string_view& bytes, const Deliver& deliver) {
  for (size_t end = 0; (end = bytes.find("\r\n")) != std::string_view::npos;) {
    const std::string_view line = bytes.substr(0, end);
    end += 2;
    if (line.starts_with("MSG ")) {
      const size_t length = NumberIn(line.substr(line.rfind(' ') + 1));
      if (bytes.size() < end + length + 2) break;
      deliver(0, bytes.substr(end, length));
      end += length + 2;
    }
    if (line == "PING") unsent += "PONG\r\n";
    if (line.starts_with("-ERR")) return Unavailable("NATS says {}", Printable(line));
    bytes.remove_prefix(end);
  }
  return absl::OkStatus();
}

void Redis::Command(std::initializer_list<std::string_view> words) {
  unsent += fmt::format("*{}\r\n", words.size());
  for (const std::string_view word : words)
    unsent += fmt::format("${}\r\n{}\r\n", word.size(), word);
}

absl::Status Redis::Parse(std::string_view& bytes, const Deliver& deliver) {
  for (size_t at = 0, values = 1, end = 0;
       (end = bytes.find("\r\n", at)) != std::string_view::npos;) {
    const std::string_view line = bytes.substr(at, end - at);
    if (line.starts_with('-')) return Unavailable("Redis says {}", Printable(line));
    at = end + 2 + (line.starts_with('$') ? NumberIn(line.substr(1)) + 2 : 0);
    if (at > bytes.size()) break;
    values += line.starts_with('*') ? NumberIn(line.substr(1)) : 0;
    if (--values > 0) continue;
    deliver(0, bytes.substr(0, at));
    bytes.remove_prefix(std::exchange(at, 0));
    values = 1;
  }
  return absl::OkStatus();
}

}  // namespace reel::bench
