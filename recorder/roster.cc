#include "recorder/roster.h"

#include "core/codec/label.h"

namespace reel {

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
