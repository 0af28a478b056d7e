// The routes that take an admin token: all but those of links.h and delete.h.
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
absl::StatusOr<std::unique_ptr<Reply>> Tag(RequestContext& context, const v1::TagRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> Replace(RequestContext& context,
                                               const v1::ReplaceRequest& request);
absl::StatusOr<std::unique_ptr<Reply>> RecordErasure(RequestContext& context,
                                                     const v1::Erasure& erasure);
absl::StatusOr<std::unique_ptr<Reply>> BackUp(RequestContext& context,
                                              const v1::BackupRequest& request);

}  // namespace reel
