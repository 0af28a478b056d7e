// zstd, for whole buffers.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace reel {

std::string Compress(std::string_view bytes, int level);

// Refuses a frame that does not state its size, or states one over `limit`.
absl::StatusOr<std::string> Decompress(std::string_view frame, size_t limit);

}  // namespace reel
