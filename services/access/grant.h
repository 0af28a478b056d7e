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

// Nodes send each other these numbers, so they cannot change.
enum class Scope : uint8_t { kRecord, kKillCam, kSpectate, kAdmin, kReview };

inline constexpr std::array<std::string_view, 5> kScopeNames = {"record", "killcam", "spectate",
                                                                "admin", "review"};
inline constexpr std::string_view kScopeList = "record, killcam, spectate, review or admin";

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
  std::string subject;  // Whom the token was given to. It is for the audit log, and grants nothing.

  bool Has(Scope wanted) const {
    return scope == wanted || std::ranges::count(other_scopes, wanted) > 0;
  }
  bool reads_everything() const { return scope == Scope::kAdmin || scope == Scope::kReview; }
  bool operator==(const Grant&) const = default;
};

}  // namespace reel
