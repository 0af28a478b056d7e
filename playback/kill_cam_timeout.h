#pragma once

#include "reel/source.h"

namespace reel {

// Gives a request that has no timeout twenty seconds plus the kill cam's length. The length is
// needed because the ticks after the death may not have happened yet, and because a large clip is
// fetched only as fast as it plays.
inline KillCamRequest WithDefaultTimeout(KillCamRequest request) {
  if (request.timeout) return request;
  request.timeout = std::chrono::seconds(20);
  request.timeout_grows = true;
  return request;
}

}  // namespace reel
