#pragma once

#include <string>
#include <string_view>

namespace reel {

// Gives the text's words, of any script, in lower case and with dashes between. It keeps only
// letters and digits, so that no name from a match can change which directory a path leads to.
std::string SafeFileName(std::string_view text);

}  // namespace reel
