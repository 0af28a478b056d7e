#pragma once

#include <string>

#include "fmt/format.h"

#include "reel/frame.h"

namespace reel {

// Requires: the field is not a blob.
inline std::string LabelOfWord(const FieldSpec& spec, uint64_t word) {
  if (spec.is_real()) return fmt::format("{}", ToNumber(spec.type, word));
  if (spec.type == FieldType::kEntity) return std::to_string(word);
  return std::to_string(FromWord<int64_t>(word));
}

// Sets `label` to the first field in this role that the entity has, as text, or returns false if it
// has none. Read a player's id, name or team with this, since a game may use numbers for them.
inline bool ReadLabel(const Schema& schema, const Entity& entity, Role role, std::string& label) {
  for (const FieldId field : schema.FieldsWith(role)) {
    const Component* component = entity.Find(field.component);
    if (component == nullptr) continue;
    const FieldSpec& spec = schema.field(field);
    if (spec.is_text()) {
      label = component->blob(field.index);
    } else {
      label = LabelOfWord(spec, component->words[field.index]);
    }
    return true;
  }
  return false;
}

}  // namespace reel
