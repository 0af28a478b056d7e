#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "reel/schema.h"

namespace reel {

// Whether COMPONENT.FIELD is what the field is called, or what it once was.
inline bool IsNameOfField(const Schema& schema, FieldId id, std::string_view name) {
  const auto was_its_name = [&](const FormerName& former) {
    const std::string& component =
        former.component.empty() ? schema.component(id.component).name : former.component;
    return component + "." + former.name == name;
  };
  return schema.NameOf(id) == name ||
         std::ranges::any_of(schema.field(id).options.formerly, was_its_name);
}

inline std::optional<FieldId> FindFieldNamed(const Schema& schema, std::string_view name) {
  std::optional<FieldId> formerly;
  for (FieldId id; id.component < schema.components().size(); ++id.component) {
    for (id.index = 0; schema.Has(id); ++id.index) {
      if (schema.NameOf(id) == name) return id;
      if (IsNameOfField(schema, id, name)) formerly = id;
    }
  }
  return formerly;
}

}  // namespace reel
