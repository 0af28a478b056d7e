// What a token says its bearer may do. docs/access.md lists the token's claims.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reel {

// In order of how much they read.
enum class Scope : uint8_t { kRecord, kKillCam, kSpectate, kAdmin };

inline constexpr std::array<std::string_view, 4> kScopeNames = {"record", "killcam", "spectate",
                                                                "admin"};

inline std::string_view ScopeName(Scope scope) { return kScopeNames[static_cast<size_t>(scope)]; }

inline std::optional<Scope> ParseScope(std::string_view name) {
  for (size_t i = 0; i < kScopeNames.size(); ++i) {
    if (kScopeNames[i] == name) return static_cast<Scope>(i);
  }
  return std::nullopt;
}

struct Grant {
  Scope scope = Scope::kSpectate;
  std::string match;   // Empty for any.
  std::string player;  // Chooses the private tracks that are seen.
  double delay_seconds = 0;
  int64_t expires_ms = std::numeric_limits<int64_t>::max();  // Since the Unix epoch.
  bool anonymous = false;  // There is no token, so it is good for public matches alone.
  // A token may list several scopes. `scope` is then the one that reads the most.
  std::vector<Scope> other_scopes;

  bool Has(Scope wanted) const {
    return scope == wanted || std::ranges::count(other_scopes, wanted) > 0;
  }
  bool operator==(const Grant&) const = default;
};

}  // namespace reel
