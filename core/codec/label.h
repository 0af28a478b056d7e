#pragma once

#include <span>
#include <string>

#include "fmt/core.h"

#include "reel/frame.h"

namespace reel {

// Gives the first of these fields that the entity has, as text. It is how the roles that name
// things are read, since a game may number its players and teams.
inline bool ReadLabel(const Schema& schema, const Entity& entity, std::span<const FieldId> fields,
                      std::string& label) {
  for (const FieldId field : fields) {
    const Component* component = entity.Find(field.component);
    if (component == nullptr) continue;
    const FieldSpec& spec = schema.field(field);
    const uint64_t word = component->words[field.index];
    label = spec.is_text()                    ? component->blob(field.index)
            : spec.is_real()                  ? fmt::format("{}", ToNumber(spec.type, word))
            : spec.type == FieldType::kEntity ? std::to_string(word)
                                              : std::to_string(FromWord<int64_t>(word));
    return true;
  }
  return false;
}

}  // namespace reel
