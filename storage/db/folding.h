// Text as a search compares it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reel {

// Takes away the case of every script, and the differences between forms of the same letter. So
// "STRASSE" and "Straße" give the same text. Requires: the text is UTF-8.
std::string Folded(std::string_view text);

// Folds the text, and splits it at white space.
std::vector<std::string> FoldedWords(std::string_view text);

}  // namespace reel
