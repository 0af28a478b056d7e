// A .reel file as a Source.
#pragma once

#include <memory>

#include "absl/status/statusor.h"

#include "core/file/scan.h"
#include "core/port/input_bytes.h"
#include "reel/source.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Source>> OpenInput(std::shared_ptr<InputBytes> input, Scan scan);

}  // namespace reel
