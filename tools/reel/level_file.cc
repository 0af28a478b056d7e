#include "tools/reel/level_file.h"

#include <stdexcept>
#include <vector>

#include "cli/command_line.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/level/level.h"
#include "core/model/levels.h"
#include "core/port/input_bytes.h"
#include "integrations/quake3/bsp/lumps.h"
#include "integrations/quake3/bsp/surfaces.h"
#include "reel/limits.h"

namespace reel {
namespace {

absl::StatusOr<std::vector<Triangle>> TrianglesOfBsp(std::string_view bsp) {
  std::vector<Triangle> triangles;
  try {
    quake3::VisitSurfaces(bsp, [&](const std::array<glm::vec3, 3>& corners, glm::vec4 colour) {
      if (triangles.size() == kMaxLevelTriangles) throw std::length_error("too many triangles");
      triangles.push_back(
          {{FromZUp(corners[0]), FromZUp(corners[1]), FromZUp(corners[2])}, colour});
    });
  } catch (const std::length_error&) {
    return TooManyTriangles();
  } catch (const std::runtime_error& error) {
    return InvalidArgument("{}", error.what());
  }
  if (triangles.empty()) return InvalidArgument("the map has no surfaces");
  return triangles;
}

absl::Status CheckCanBeStored(std::string_view glb) {
  REEL_RETURN_IF_ERROR(PackLevel(glb).status());
  return CheckLevel(glb).status();
}

absl::Status UnknownKindOfLevel(std::string_view bytes) {
  if (bytes.starts_with("PK")) {
    return InvalidArgument(
        "it is a zip or .pk3 archive; unzip the .glb or .bsp file that is in it");
  }
  if (WithoutByteOrderMark(bytes).starts_with('{')) {
    return InvalidArgument("it is text; export the level as binary glTF, which is a .glb file");
  }
  return InvalidArgument("it is neither a binary glTF (.glb) file nor a Quake III map (.bsp)");
}

absl::StatusOr<std::string> ToStorableGlb(std::string bytes, const std::string& path) {
  const bool is_bsp = bytes.starts_with(quake3::kBspMagic);
  if (!is_bsp && !bytes.starts_with(kGlbMagic)) return UnknownKindOfLevel(bytes);
  if (!is_bsp && CheckCanBeStored(bytes).ok()) return bytes;

  REEL_ASSIGN_OR_RETURN(const std::vector<Triangle> triangles,
                        is_bsp ? TrianglesOfBsp(bytes) : ReadTriangles(bytes));
  std::string glb = WriteGlb(triangles);
  REEL_RETURN_IF_ERROR(CheckCanBeStored(glb));
  if (!is_bsp) Warn(Printable(path) + ": only its triangles and their plain colours are kept");
  return glb;
}

}  // namespace

absl::StatusOr<std::string> ReadLevelFile(const std::string& path) {
  REEL_ASSIGN_OR_RETURN(std::string bytes,
                        ReadSmallFile(path, "a level's file", kMaxLevelSourceBytes));
  absl::StatusOr<std::string> glb = ToStorableGlb(std::move(bytes), path);
  REEL_RETURN_IF_ERROR(At(Printable(path), glb.status()));
  return glb;
}

}  // namespace reel
