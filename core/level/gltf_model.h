// Parses a .glb file that anyone may have made.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"

#include "tiny_gltf.h"

namespace reel {

// It opens no file, and decodes no image. Every accessor of the model lies within its buffer, but
// no other index has been checked.
absl::StatusOr<tinygltf::Model> ParseGlb(std::string_view glb);

}  // namespace reel
