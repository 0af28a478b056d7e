// The routes that read a range of a match, or follow it live.
#pragma once

#include <memory>

#include "absl/status/statusor.h"

#include "reel/v1/read.pb.h"
#include "services/node/reply.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Reply>> StartRead(RequestContext& context,
                                                 const v1::ReadRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> StartSpectate(RequestContext& context,
                                                     const v1::SpectateRequest& request);
// Another node calls this, to go on with a forwarded read from where it had got to.
absl::StatusOr<std::unique_ptr<Reply>> StartResume(RequestContext& context,
                                                   const internal::ResumeRequest& request);

}  // namespace reel
