#pragma once

#include "reel/source.h"

namespace reel {

// Unless it has a timeout: twenty seconds and its own length, since its tail may have yet to be
// played, and a large clip is fetched only as fast as it plays.
inline KillCamRequest WithUsualTimeout(KillCamRequest request) {
  if (request.timeout) return request;
  request.timeout = std::chrono::seconds(20);
  request.timeout_grows = true;
  return request;
}

}  // namespace reel
