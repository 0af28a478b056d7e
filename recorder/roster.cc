#include "recorder/roster.h"

#include "fmt/core.h"

namespace reel {
namespace {

// Gives the first of these fields that the entity has, as text.
bool ReadLabel(const Schema& schema, const Entity& entity, const std::vector<FieldId>& fields,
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

}  // namespace

Roster::Roster(const Schema& schema)
    : players_(schema.FieldsWith(Role::kPlayer)),
      names_(schema.FieldsWith(Role::kName)),
      teams_(schema.FieldsWith(Role::kTeam)) {}

void Roster::Watch(const Frame& frame, std::vector<RosterEntry>& changes) {
  if (players_.empty()) return;
  for (const EntityId id : frame.touched()) {
    const Entity* entity = frame.Find(id);
    if (entity == nullptr || !ReadLabel(frame.schema(), *entity, players_, id_) || id_.empty())
      continue;
    RosterEntry& entry = known_[id_];
    bool changed = entry.player.empty();
    const auto follow = [&](const std::vector<FieldId>& fields, std::string& known) {
      if (!ReadLabel(frame.schema(), *entity, fields, label_) || label_ == known) return;
      known = label_;
      changed = true;
    };
    follow(names_, entry.name);
    follow(teams_, entry.team);
    if (!changed) continue;
    entry.player = id_;
    entry.since = frame.tick();
    changes.push_back(entry);
  }
}

}  // namespace reel
