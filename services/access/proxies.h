// A service with no key takes every caller for an admin, since it listens on loopback alone. A
// proxy in front of it would pass that on to the world.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "core/base/status.h"

namespace reel {

// `name` is in lower case.
inline bool IsProxyHeader(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"cdn-loop", "cf-connecting-ip", "forwarded", "true-client-ip", "via", "x-real-ip"});
  return name.starts_with("x-forwarded-") || std::ranges::count(kNames, name) > 0;
}

inline absl::Status RefuseProxy() {
  return PermissionDenied(
      "with no --auth-key, this service takes no request through a proxy; give it a key, or have "
      "the proxy ask under /public/");
}

}  // namespace reel
