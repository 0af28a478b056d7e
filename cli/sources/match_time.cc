#include "cli/sources/match_time.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/command_line.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"
#include "services/config/time_text.h"

namespace reel {
namespace {

Tick FirstTick(const MatchInfo& match) { return match.ticks ? match.ticks->from : 0; }

// Takes a number off the front of the text, if it starts with a digit.
template <class T, class... Format>
std::optional<T> TakeNumber(std::string_view& text, Format... format) {
  T value{};
  if (text.empty() || text[0] < '0' || text[0] > '9') return std::nullopt;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), value, format...);
  text.remove_prefix(end - text.data());
  return error == std::errc() ? std::optional(value) : std::nullopt;
}

// Takes "90s", "1:30" or "1:02:30". Only the last part may have a fraction.
std::optional<double> ParseSeconds(std::string_view text) {
  double seconds = 0;
  for (int part = 0; part < 3; ++part) {
    const std::optional<double> number = TakeNumber<double>(text, std::chars_format::fixed);
    if (!number || (part > 0 && *number >= 60)) break;
    seconds = 60 * seconds + *number;
    const std::string_view ending = part == 0 ? "s" : "";
    if (text == ending) return seconds;
    if (!text.starts_with(':') || *number != std::floor(*number)) break;
    text.remove_prefix(1);
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<std::optional<MatchTime>> MatchTime::Parse(const std::string& option,
                                                          const std::string& text) {
  if (text.empty()) return std::nullopt;
  MatchTime time;
  std::string_view rest = text;
  const std::optional<Tick> tick = TakeNumber<Tick>(rest);
  if (tick && *tick <= kMaxTick && rest == "t") {
    time.tick_ = tick;
  } else if (const std::optional<double> seconds = ParseSeconds(text)) {
    time.seconds_ = *seconds;
  } else {
    return WrongUsage(fmt::format("{}: {} is not a time; write 90s, 1:30, or 5400t for a tick",
                                  option, Quoted(text)));
  }
  return time;
}

Tick MatchTime::TickTo(const MatchInfo& match) const {
  return tick_.value_or(std::min(kMaxTick, FirstTick(match) + match.header.TicksIn(seconds_)));
}

Tick MatchTime::TickFrom(const MatchInfo& match) const {
  const Tick tick = TickTo(match);
  const bool falls_short =
      !tick_ && (seconds_ - SecondsInto(match, tick)) * match.header.tick_rate > 1e-6;
  return falls_short ? tick + 1 : tick;
}

void MatchTime::ApplyTo(KillCamRequest& request) const {
  request.at = tick_;
  if (!tick_) request.at_seconds = seconds_;
}

absl::StatusOr<double> ParseLength(const std::string& option, const std::string& text) {
  if (const std::optional<double> seconds = LengthInSeconds(text)) return *seconds;
  return WrongUsage(fmt::format("{}: {} is not a length of time; write 30s, 5m, 1h30m or 7d",
                                option, Quoted(text)));
}

double SecondsInto(const MatchInfo& match, Tick tick) {
  return static_cast<double>(tick - FirstTick(match)) / match.header.tick_rate;
}

std::string FormatMatchTime(const MatchInfo& match, Tick tick) {
  const double tenths = std::floor(std::max(0.0, SecondsInto(match, tick)) * 10 + 1e-6);
  return fmt::format("{}.{:.0f}", ClockTime(tenths / 10), std::fmod(tenths, 10));
}

}  // namespace reel
