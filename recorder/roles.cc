#include "recorder/roles.h"

#include "core/codec/label.h"

namespace reel {

RoleReader::RoleReader(const Schema& schema)
    : players_(schema.FieldsWith(Role::kPlayer)),
      teams_(schema.FieldsWith(Role::kTeam)),
      axes_{schema.FieldsWith(Role::kPositionX), schema.FieldsWith(Role::kPositionY),
            schema.FieldsWith(Role::kPositionZ)} {}

std::span<const EntityRoles> RoleReader::Read(const Frame& frame) {
  const Schema& schema = frame.schema();
  roles_.resize(frame.entities().size());
  auto roles = roles_.begin();
  for (const auto& [id, entity] : frame.entities()) {
    roles->id = id;
    roles->entity = entity.get();
    if (!ReadLabel(schema, *entity, players_, roles->player)) roles->player.clear();
    if (!ReadLabel(schema, *entity, teams_, roles->team)) roles->team.clear();
    roles->position = PositionOf(schema, *entity);
    ++roles;
  }
  return roles_;
}

std::optional<EntityRoles::Position> RoleReader::PositionOf(const Schema& schema,
                                                            const Entity& entity) const {
  std::optional<EntityRoles::Position> position;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    for (const FieldId field : axes_[axis]) {
      const Component* component = entity.Find(field.component);
      if (component == nullptr) continue;
      const FieldSpec& spec = schema.field(field);
      if (!position) position.emplace();
      (*position)[axis] =
          ToNumber(spec.type, component->words[field.index]) * spec.options.scale.value_or(1);
      break;
    }
  }
  return position;
}

}  // namespace reel
