#include "services/config/time_text.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/time/time.h"

#include "core/base/status.h"
#include "core/base/text.h"

namespace reel {

std::optional<double> LengthInSeconds(std::string_view text) {
  constexpr std::string_view kUnits = "smhd";
  constexpr std::array kSeconds = {1, 60, 3600, 86'400};
  double seconds = 0;
  if (text == "0") return seconds;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data(); next != end && absl::ascii_isdigit(*next);) {
    double number = 0;
    const auto [unit, error] = std::from_chars(next, end, number, std::chars_format::fixed);
    if (error != std::errc() || unit == end || kUnits.find(*unit) == std::string_view::npos) break;
    seconds += number * kSeconds[kUnits.find(*unit)];
    next = unit + 1;
    if (next == end) return seconds;
  }
  return std::nullopt;
}

absl::StatusOr<std::optional<int64_t>> ParseWhen(const std::string& text, Bound bound,
                                                 int64_t now_ms) {
  if (text.empty()) return std::nullopt;
  if (const std::optional<double> seconds = LengthInSeconds(text)) {
    return now_ms - static_cast<int64_t>(std::min(1000 * *seconds, static_cast<double>(now_ms)));
  }
  absl::Time time;
  const auto is_in = [&](const char* format) {
    return absl::ParseTime(format, text, &time, nullptr);
  };
  if (is_in("%E4Y-%m-%d")) {
    return absl::ToUnixMillis(bound == Bound::kUntil ? time + absl::Hours(24) : time);
  }
  constexpr std::array kFormats = {"%E4Y-%m-%d%ET%H:%M:%E*S%Ez", "%E4Y-%m-%d%ET%H:%M:%E*S",
                                   "%E4Y-%m-%d%ET%H:%M%Ez",      "%E4Y-%m-%d%ET%H:%M",
                                   "%E4Y-%m-%d %H:%M:%E*S",      "%E4Y-%m-%d %H:%M"};
  if (std::ranges::any_of(kFormats, is_in)) return absl::ToUnixMillis(time);
  return InvalidArgument("{} is not a date or a length; write 2026-03-01, 2026-03-01T18:30Z or 7d",
                         Quoted(text));
}

std::string FormatWhen(int64_t unix_ms) {
  return absl::FormatTime("%Y-%m-%d %H:%M", absl::FromUnixMillis(unix_ms), absl::UTCTimeZone());
}

}  // namespace reel
