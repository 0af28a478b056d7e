// How each of Godot's types is split into Reel's fields, so that the codec can predict each number
// and `reel` can show it. A Vector3 named "position" is "position.x", "position.y" and
// "position.z". The names of the fields are enough to tell the type, so a match needs no other
// description.
#pragma once

#include <span>
#include <vector>

#include "variant.h"

namespace reel_godot {

enum class PartType { kBool, kInt64, kDouble, kText, kInt32, kFloat };

struct Layout {
  const char* field_type() const;

  VariantType type;
  PartType part_type;
  std::vector<const char*> suffixes;  // One for each part, in the order that they have in memory.
};

inline constexpr size_t kMaxParts = 12;

// A value with no layout, or of another type than its property first had, is kept in a field with
// this suffix, as var_to_bytes encodes it. While that field is empty, the others hold the value.
inline constexpr const char* kEncodedSuffix = ".variant";

// In the encoded field, this stands for a value that could not be recorded.
inline constexpr std::string_view kNotRecorded = "?";

// A layout comes before any other whose fields are all among its own.
std::span<const Layout> Layouts();
const Layout* LayoutOf(VariantType type);  // Or null.

}  // namespace reel_godot
