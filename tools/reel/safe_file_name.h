#pragma once

#include <string>
#include <string_view>

namespace reel {

// For a file's name: the text's words, of any script, in lower case and with dashes between. It
// keeps nothing but letters and digits, so that no name from a match can steer a path.
std::string Slug(std::string_view text);

}  // namespace reel
