// Rules that hold wherever a tick or a role is met.
#pragma once

#include "core/base/status.h"
#include "reel/limits.h"
#include "reel/match.h"

namespace reel {

inline absl::Status CheckTick(Tick tick) {
  if (tick >= 0 && tick <= kMaxTick) return absl::OkStatus();
  return InvalidArgument("tick {} is not from 0 to {}", tick, kMaxTick);
}

inline absl::Status CheckKillCamSeconds(double seconds) {
  if (seconds >= 0 && seconds <= kMaxKillCamSeconds) return absl::OkStatus();
  return InvalidArgument("a kill cam runs from 0 to {} s on each side of the death, not {} s",
                         kMaxKillCamSeconds, seconds);
}

// The roles that go in the roster.
constexpr bool IsLabel(Role role) {
  return role == Role::kPlayer || role == Role::kName || role == Role::kTeam;
}

}  // namespace reel
