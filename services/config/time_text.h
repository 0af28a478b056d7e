// Lengths of time and dates, as people write them on a command line or in an address.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace reel {

// Takes a length such as "30s", "1h30m" or "7d".
std::optional<double> LengthInSeconds(std::string_view text);

// Which end of a period a bound is.
enum class Bound { kSince, kUntil };

// Gives a WHEN in Unix milliseconds, or nothing for the empty text. It is a length of time before
// `now_ms`, a time as in RFC 3339, or a date. A date includes its whole day, and is in UTC, as is a
// time with no offset.
absl::StatusOr<std::optional<int64_t>> ParseWhen(const std::string& text, Bound bound,
                                                 int64_t now_ms);

// As in "2026-03-01 18:30", in UTC.
std::string FormatWhen(int64_t unix_ms);

}  // namespace reel
