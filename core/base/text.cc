#include "core/base/text.h"

#include <cstdint>

#include "fmt/format.h"

namespace reel {
namespace {

// The length of the well-formed character at the front of `text`, or 0 (Unicode, table 3-7).
size_t CharacterBytes(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  size_t length = 2;
  if (lead >= 0xE0) length = 3;
  if (lead >= 0xF0) length = 4;
  if (text.size() < length) return 0;
  // After some leads the second byte has a narrower range, which rules out overlong forms,
  // surrogates, and code points past U+10FFFF.
  uint8_t low = 0x80;
  uint8_t high = 0xBF;
  if (lead == 0xE0) low = 0xA0;
  if (lead == 0xF0) low = 0x90;
  if (lead == 0xED) high = 0x9F;
  if (lead == 0xF4) high = 0x8F;
  for (const char next : text.substr(1, length - 1)) {
    if (static_cast<uint8_t>(next) < low || static_cast<uint8_t>(next) > high) return 0;
    low = 0x80;
    high = 0xBF;
  }
  return length;
}

bool IsControl(std::string_view character) {
  const auto lead = static_cast<uint8_t>(character[0]);
  return lead < 0x20 || lead == 0x7F || (lead == 0xC2 && static_cast<uint8_t>(character[1]) < 0xA0);
}

}  // namespace

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    const size_t length = CharacterBytes(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string Printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const size_t length = CharacterBytes(text);
    if (length == 0 || IsControl(text.substr(0, length))) {
      out += fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
      text.remove_prefix(1);
    } else {
      out += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return out;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kShown = 64;
  return fmt::format("\"{}{}\"", Printable(text.substr(0, kShown)),
                     text.size() > kShown ? "..." : "");
}

std::string ClockTime(double seconds) {
  const auto whole = static_cast<uint64_t>(seconds > 0 ? seconds : 0);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace reel
