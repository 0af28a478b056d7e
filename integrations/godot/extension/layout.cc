#include "layout.h"

#include <algorithm>

namespace reel_godot {

const char* Layout::field_type() const {
  switch (part_type) {
    case PartType::kBool:
      return "bool";
    case PartType::kInt64:
    case PartType::kInt32:
      return "int";
    case PartType::kDouble:
      return "double";
    case PartType::kFloat:
      return "float";
    case PartType::kText:
      break;
  }
  return "string";
}

std::span<const Layout> Layouts() {
  using enum PartType;
  static const std::vector<Layout> layouts = {
      {GDEXTENSION_VARIANT_TYPE_TRANSFORM3D,
       kFloat,
       {".x.x", ".y.x", ".z.x", ".x.y", ".y.y", ".z.y", ".x.z", ".y.z", ".z.z", ".origin.x",
        ".origin.y", ".origin.z"}},
      {GDEXTENSION_VARIANT_TYPE_BASIS,
       kFloat,
       {".x.x", ".y.x", ".z.x", ".x.y", ".y.y", ".z.y", ".x.z", ".y.z", ".z.z"}},
      {GDEXTENSION_VARIANT_TYPE_TRANSFORM2D,
       kFloat,
       {".x.x", ".x.y", ".y.x", ".y.y", ".origin.x", ".origin.y"}},
      {GDEXTENSION_VARIANT_TYPE_QUATERNION, kFloat, {".qx", ".qy", ".qz", ".qw"}},
      {GDEXTENSION_VARIANT_TYPE_COLOR, kFloat, {".r", ".g", ".b", ".a"}},
      {GDEXTENSION_VARIANT_TYPE_VECTOR4, kFloat, {".x", ".y", ".z", ".w"}},
      {GDEXTENSION_VARIANT_TYPE_VECTOR3, kFloat, {".x", ".y", ".z"}},
      {GDEXTENSION_VARIANT_TYPE_VECTOR2, kFloat, {".x", ".y"}},
      {GDEXTENSION_VARIANT_TYPE_VECTOR4I, kInt32, {".x", ".y", ".z", ".w"}},
      {GDEXTENSION_VARIANT_TYPE_VECTOR3I, kInt32, {".x", ".y", ".z"}},
      {GDEXTENSION_VARIANT_TYPE_VECTOR2I, kInt32, {".x", ".y"}},
      {GDEXTENSION_VARIANT_TYPE_BOOL, kBool, {""}},
      {GDEXTENSION_VARIANT_TYPE_INT, kInt64, {""}},
      {GDEXTENSION_VARIANT_TYPE_FLOAT, kDouble, {""}},
      {GDEXTENSION_VARIANT_TYPE_STRING, kText, {""}},
      {GDEXTENSION_VARIANT_TYPE_STRING_NAME, kText, {".name"}},
      {GDEXTENSION_VARIANT_TYPE_NODE_PATH, kText, {".path"}},
  };
  return layouts;
}

const Layout* LayoutOf(VariantType type) {
  const std::span<const Layout> layouts = Layouts();
  const auto found = std::ranges::find(layouts, type, &Layout::type);
  return found != layouts.end() ? &*found : nullptr;
}

}  // namespace reel_godot
