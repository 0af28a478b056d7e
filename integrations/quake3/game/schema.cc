#include "integrations/quake3/game/schema.h"

#include <cstddef>
#include <string_view>

#include "integrations/quake3/bsp/lumps.h"

namespace reel::quake3 {
namespace {

bool IsLength(const char* role) {
  const std::string_view name = role != nullptr ? role : "";
  return name.starts_with("position") || name.starts_with("bounds") || name == "eye_height";
}

reel_field Declare(reel_schema* schema, const char* component, const char* name, const char* type,
                   reel_field_options options = {}) {
  options.size = sizeof(options);
  reel_field field = 0;
  Check(reel_schema_add(schema, component, name, type, &options, &field));
  return field;
}

std::vector<Field> RecordedPlayerFields() {
  std::vector<Field> fields = PlayerFields();
  fields.insert(fields.end(), CounterFields().begin(), CounterFields().end());
  fields.push_back({"ping", offsetof(PlayerState, ping) / sizeof(uint32_t), 32});
  return fields;
}

}  // namespace

reel_field AddField(reel_schema* schema, const char* component, const Field& field) {
  return Declare(
      schema, component, field.name.c_str(), field.bits == kFloat ? "float" : "int",
      {.role = field.role, .scale = IsLength(field.role) ? kMetresPerUnit : 0, .step = field.step});
}

MatchSchema::MatchSchema()
    : handle(Open<reel_schema>(reel_schema_new)),
      entity(handle.get(), "entity", EntityFields()),
      link(handle.get(), "link", LinkFields()),
      state(handle.get(), "state", RecordedPlayerFields()),
      player_id(Declare(handle.get(), "player", "id", "string", {.role = "player"})),
      player_name(Declare(handle.get(), "player", "name", "string", {.role = "name"})),
      player_team(Declare(handle.get(), "player", "team", "string", {.role = "team"})),
      view_lag(Declare(handle.get(), "lag", "view", "int", {.role = "view_lag"})),
      text(Declare(handle.get(), "text", "value", "string")),
      area_groups(Declare(handle.get(), "areas", "groups", "int", {.is_list = 1})) {}

const MatchSchema& MatchSchema::Get() {
  static const MatchSchema* const schema = new MatchSchema();
  return *schema;
}

void MatchSchema::ReadInto(World& world, const Values& values, uint64_t id) const {
  if (id < kWorldEntity) {
    const int number = static_cast<int>(id);
    world.entities.erase(number);
    std::optional<EntityState> its_state = entity.Read(values, id);
    const std::optional<Link> its_link = link.Read(values, id);
    if (!its_state || !its_link) return;
    its_state->number = number;
    world.entities[number] = {*its_state, *its_link};
  } else if (id >= kFirstPlayerId && id < kFirstPlayerId + kMaxClients) {
    const int client = static_cast<int>(id - kFirstPlayerId);
    world.players.erase(client);
    const std::optional<PlayerState> its_state = state.Read(values, id);
    if (its_state) world.players[client] = {values.Text(id, player_id), *its_state};
  } else if (id >= kFirstTextId && id < kFirstTextId + kTextCount) {
    const int index = static_cast<int>(id - kFirstTextId);
    world.texts[index] = values.Text(id, text);
    if (world.texts[index].empty()) world.texts.erase(index);
  } else if (id == kAreasId) {
    world.area_groups = values.Ints(id, area_groups);
  }
}

}  // namespace reel::quake3
