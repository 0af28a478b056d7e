// HOST:PORT, as commands and options take it.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "core/base/text.h"

namespace reel {

struct Address {
  std::string host;  // An IPv6 address is held without its brackets.
  uint16_t port = 0;

  static absl::StatusOr<Address> Parse(std::string_view text) {
    const size_t colon = std::min(text.rfind(':'), text.size());
    std::string_view host = text.substr(0, colon);
    const std::string_view digits = text.substr(std::min(colon + 1, text.size()));
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    if (bracketed) host = host.substr(1, host.size() - 2);
    uint16_t port = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), port);
    const std::string_view forbidden = bracketed ? "/ " : "/ :";
    const bool has_host = !host.empty() && host.find_first_of(forbidden) == std::string_view::npos;
    const bool has_port = error == std::errc() && end == digits.data() + digits.size();
    if (!has_host || !has_port) {
      return InvalidArgument("{} is not HOST:PORT, as in 127.0.0.1:7420", Quoted(text));
    }
    return Address{std::string(host), port};
  }

  std::string ToString() const {
    return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                               : fmt::format("[{}]:{}", host, port);
  }
};

}  // namespace reel
