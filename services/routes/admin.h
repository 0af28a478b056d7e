// The routes that take an admin token: pinning, publishing, deleting and backing up.
#pragma once

#include <memory>

#include "absl/status/statusor.h"

#include "reel/v1/admin.pb.h"
#include "services/node/reply.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Reply>> Pin(RequestContext& context, const v1::PinRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> Unpin(RequestContext& context,
                                             const v1::UnpinRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> Publish(RequestContext& context,
                                               const v1::PublishRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> Delete(RequestContext& context,
                                              const v1::DeleteRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> BackUp(RequestContext& context,
                                              const v1::BackupRequest& request);

}  // namespace reel
