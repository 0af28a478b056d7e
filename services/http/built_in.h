#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace reel {

// The names and bytes of the viewer's files. cmake/viewer.cmake writes its definition.
std::vector<std::pair<std::string_view, std::string_view>> BuiltInFiles();

}  // namespace reel
