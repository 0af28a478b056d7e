// Rules that hold wherever a name, a tick or a role is met.
#pragma once

#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"
#include "reel/match.h"

namespace reel {

// Checks that `text` is UTF-8 and within kMaxNameBytes. Errors call it `what`.
inline absl::Status CheckLabel(std::string_view what, std::string_view text) {
  if (text.size() > kMaxNameBytes) {
    return InvalidArgument("{} {} has {} bytes, and the limit is {}", what, Quoted(text),
                           text.size(), kMaxNameBytes);
  }
  if (!IsUtf8(text)) return InvalidArgument("{} {} is not UTF-8", what, Quoted(text));
  return absl::OkStatus();
}

// The same, and that it is not empty.
inline absl::Status CheckName(std::string_view what, std::string_view text) {
  if (text.empty()) return InvalidArgument("{} is empty", what);
  return CheckLabel(what, text);
}

inline absl::Status CheckTick(Tick tick) {
  if (tick >= 0 && tick <= kMaxTick) return absl::OkStatus();
  return InvalidArgument("tick {} is not from 0 to {}", tick, kMaxTick);
}

inline absl::Status CheckTickRate(double rate) {
  if (rate >= kMinTickRate && rate <= kMaxTickRate) return absl::OkStatus();
  return InvalidArgument("the tick rate is {}, and must be from {} to {}", rate, kMinTickRate,
                         kMaxTickRate);
}

inline absl::Status CheckKillCamSeconds(double seconds) {
  if (seconds >= 0 && seconds <= kMaxKillCamSeconds) return absl::OkStatus();
  return InvalidArgument("a kill cam runs from 0 to {} s on each side of the death, not {} s",
                         kMaxKillCamSeconds, seconds);
}

inline absl::Status LinkTooLarge() {
  return InvalidArgument("a link's clip may have {} MB; share a shorter range",
                         kMaxLinkBytes / 1'000'000);
}

// Whether fields with this role go into the roster.
constexpr bool IsLabel(Role role) {
  return role == Role::kPlayer || role == Role::kName || role == Role::kTeam;
}

}  // namespace reel
