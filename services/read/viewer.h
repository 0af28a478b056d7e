// The routes that stream chunks. Each is a cursor over what the caller may see.
#pragma once

#include <memory>

#include "absl/status/statusor.h"

#include "reel/v1/read.pb.h"
#include "services/node/reply.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Reply>> View(RequestContext& context,
                                            const v1::ReadRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> View(RequestContext& context,
                                            const v1::KillCamRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> View(RequestContext& context,
                                            const v1::SpectateRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> View(RequestContext& context,
                                            const v1::ClipRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> View(RequestContext& context,
                                            const internal::ResumeRequest& request);

}  // namespace reel
