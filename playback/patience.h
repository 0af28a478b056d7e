#pragma once

#include <algorithm>

#include "reel/limits.h"
#include "reel/source.h"

namespace reel {

// Unless it has a timeout: its own length, since a large clip is fetched only as fast as it plays,
// and ten seconds more.
inline KillCamRequest WithUsualTimeout(KillCamRequest request) {
  const double seconds = request.seconds_before + request.seconds_after;
  const double allowed = 10 + (seconds > 0 ? std::min(seconds, 2 * kMaxKillCamSeconds) : 0);
  request.timeout =
      request.timeout.value_or(std::chrono::ceil<Duration>(std::chrono::duration<double>(allowed)));
  return request;
}

}  // namespace reel
