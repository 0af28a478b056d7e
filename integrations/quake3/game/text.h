// The engine's kinds of text.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace reel::quake3 {

// An info string is keys and values with backslashes between, as in `n\Sarge\t\1`.
using InfoPairs = std::vector<std::pair<std::string, std::string>>;
InfoPairs ParseInfo(std::string_view info);
std::string FormatInfo(const InfoPairs& pairs);
std::string InfoValue(std::string_view info, std::string_view key);  // Empty if it has none.

// The engine has no text encoding, and shows clients a dot for each byte past ASCII. So does this.
std::string ToAscii(std::string text);

// A name as people read it: ASCII, with no colour codes such as ^1, and no control characters.
std::string PlainName(std::string_view name);

// The commands that set one of a client's config strings. A long one takes several.
std::vector<std::string> ConfigStringCommands(int index, std::string text);

}  // namespace reel::quake3
