#pragma once

#include <filesystem>
#include <stop_token>

#include "core/remote/record_sink.h"
#include "reel/source.h"

namespace reel {

// Sends a spool file's records to a service, marked as late, and waits for the answers. Records
// that are damaged or refused are listed in the result. It gives up once no answer has come for as
// long as `timeout`.
absl::StatusOr<ImportedSpool> SendSpool(const std::filesystem::path& path,
                                        std::shared_ptr<RecordChannel> channel, Duration timeout,
                                        const std::stop_token& stop = {});

}  // namespace reel
