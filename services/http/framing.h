// HTTP/1.1's wire format, by way of Boost.Beast: bytes to a request, and an exchange's output to
// bytes.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/container/inlined_vector.h"

#include "services/http/boost.h"
#include "services/http/exchange.h"

namespace reel {

inline constexpr size_t kMaxHttpHeadBytes = 16 << 10;

struct ParsedHttpRequest {
  HttpRequest request;  // It has a `parse_error` if the bytes are malformed.
  size_t bytes_used = 0;
};

// Parses the head of the first request in the bytes. Gives nothing if that is incomplete and more
// bytes may come.
std::optional<ParsedHttpRequest> ParseHttpRequest(std::string_view bytes, bool more_may_come);

// One output of an exchange, as the buffers that go on the wire.
class SerialisedOutput {
 public:
  explicit SerialisedOutput(HttpExchange::Output output);
  SerialisedOutput(const SerialisedOutput&) = delete;
  SerialisedOutput& operator=(const SerialisedOutput&) = delete;

  // They are valid for as long as this lives.
  std::span<const asio::const_buffer> buffers() const { return {buffers_.data(), buffers_.size()}; }
  HttpExchange::NextStep next() const { return output_.next; }

 private:
  using Body = std::array<asio::const_buffer, 2>;

  void AddHead(const HttpHead& head);
  void AddBuffers(const auto& sequence) {
    for (const asio::const_buffer buffer : sequence) buffers_.push_back(buffer);
  }

  const HttpExchange::Output output_;
  std::string head_;
  std::optional<beast::http::chunk_body<Body>> chunk_;
  std::optional<beast::http::chunk_last<>> last_chunk_;
  absl::InlinedVector<asio::const_buffer, 12> buffers_;
};

}  // namespace reel
