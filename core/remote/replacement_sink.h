// The sink of Service::Replace.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "reel/sink.h"
#include "reel/v1/admin.pb.h"

namespace reel {

using SendReplaceRequest = std::function<absl::Status(const v1::ReplaceRequest&)>;

absl::StatusOr<std::unique_ptr<ChunkSink>> BeginReplacement(const std::string& match,
                                                            WriterId writer,
                                                            SendReplaceRequest send);

}  // namespace reel
