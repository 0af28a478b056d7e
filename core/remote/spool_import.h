#pragma once

#include <filesystem>
#include <stop_token>

#include "core/remote/record_sink.h"
#include "reel/source.h"

namespace reel {

// Service::ImportSpool, over any channel.
absl::StatusOr<ImportedSpool> SendSpool(const std::filesystem::path& path,
                                        std::shared_ptr<RecordChannel> channel, Duration timeout,
                                        const std::stop_token& stop = {});

}  // namespace reel
