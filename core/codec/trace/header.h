// Reads and writes a trace's first line.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "reel/match.h"

namespace reel {

// Requires: the line is not blank.
absl::StatusOr<MatchHeader> ParseTraceHeader(std::string_view line, std::string id);
std::string FormatTraceHeader(const MatchHeader& header);

}  // namespace reel
