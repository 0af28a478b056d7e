// Checking users' text, and showing it in messages.
#pragma once

#include <string>
#include <string_view>

namespace reel {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool IsUtf8(std::string_view text);

// Some editors on Windows start a UTF-8 file with one.
inline std::string_view WithoutByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

// Escapes control characters and stray bytes, so that the text cannot drive a terminal.
std::string Printable(std::string_view text);
// Printable, in quotes, and cut short if it is long.
std::string Quoted(std::string_view text);

// As in "2:20" or "1:02:20".
std::string ClockTime(double seconds);

}  // namespace reel
