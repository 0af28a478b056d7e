// Reads the files that a user may give as a level.
#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace reel {

inline constexpr const char* kLevelFileHelp =
    "A binary glTF (.glb) file, or a Quake III map (.bsp)";

// Returns binary glTF that a service will take. A .glb file is left as it is if it can be.
// Otherwise, all but its triangles and their plain colours is left out, with a warning.
absl::StatusOr<std::string> ReadLevelFile(const std::string& path);

}  // namespace reel
