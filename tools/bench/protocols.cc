#include "tools/bench/protocols.h"

#include <charconv>

#include "core/base/status.h"
#include "core/base/text.h"

namespace reel::bench {
namespace {

constexpr std::string_view kLineEnd = "\r\n";

size_t LeadingNumber(std::string_view text) {
  size_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

}  // namespace

void NatsProtocol::Subscribe(std::string_view subject) {
  output_ += fmt::format("SUB {} 1\r\n", subject);
}

void NatsProtocol::Publish(std::string_view subject, std::string_view message) {
  output_ += fmt::format("PUB {} {}\r\n{}\r\n", subject, message.size(), message);
}

absl::Status NatsProtocol::Parse(std::string_view& bytes, const MessageHandler& on_message) {
  while (true) {
    const size_t line_end = bytes.find(kLineEnd);
    if (line_end == std::string_view::npos) return absl::OkStatus();
    const std::string_view line = bytes.substr(0, line_end);
    size_t used = line_end + kLineEnd.size();
    if (line.starts_with("MSG ")) {
      const size_t length = LeadingNumber(line.substr(line.rfind(' ') + 1));
      if (bytes.size() < used + length + kLineEnd.size()) return absl::OkStatus();
      on_message(0, bytes.substr(used, length));
      used += length + kLineEnd.size();
    } else if (line == "PING") {
      output_ += "PONG\r\n";
    } else if (line.starts_with("-ERR")) {
      return Unavailable("NATS says {}", Printable(line));
    }
    bytes.remove_prefix(used);
  }
}

void RedisProtocol::Command(std::initializer_list<std::string_view> words) {
  output_ += fmt::format("*{}\r\n", words.size());
  for (const std::string_view word : words) {
    output_ += fmt::format("${}\r\n{}\r\n", word.size(), word);
  }
}

absl::Status RedisProtocol::Parse(std::string_view& bytes, const MessageHandler& on_message) {
  size_t reply_bytes = 0;  // How much of the present reply has been scanned.
  size_t values_left = 1;  // How many values it still lacks. An array adds its elements.
  while (true) {
    const size_t line_end = bytes.find(kLineEnd, reply_bytes);
    if (line_end == std::string_view::npos) return absl::OkStatus();
    const std::string_view line = bytes.substr(reply_bytes, line_end - reply_bytes);
    if (line.starts_with('-')) return Unavailable("Redis says {}", Printable(line));
    reply_bytes = line_end + kLineEnd.size();
    if (line.starts_with('$')) reply_bytes += LeadingNumber(line.substr(1)) + kLineEnd.size();
    if (reply_bytes > bytes.size()) return absl::OkStatus();
    if (line.starts_with('*')) values_left += LeadingNumber(line.substr(1));
    --values_left;
    if (values_left > 0) continue;

    on_message(0, bytes.substr(0, reply_bytes));
    bytes.remove_prefix(reply_bytes);
    reply_bytes = 0;
    values_left = 1;
  }
}

}  // namespace reel::bench
