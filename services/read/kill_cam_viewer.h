// The KillCam route. It waits for a death that has not arrived, and then streams either the kill
// cam that the recorder cut or the match's own windows.
#pragma once

#include <memory>

#include "absl/status/statusor.h"

#include "reel/v1/read.pb.h"
#include "services/node/reply.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Reply>> StartKillCam(RequestContext& context,
                                                    const v1::KillCamRequest& request);

}  // namespace reel
