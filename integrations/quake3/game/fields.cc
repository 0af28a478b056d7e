#include "integrations/quake3/game/fields.h"

#include <algorithm>
#include <cstddef>

#include "fmt/format.h"

#include "integrations/quake3/game/world.h"

namespace reel::quake3 {
namespace {

// Rounding these saves far more than anything else, and cannot be seen. A unit is about 3 cm.
constexpr double kEyeStep = 1.0 / 32;
constexpr double kVelocityStep = 1.0 / 8;
constexpr double kLinkStep = 1.0 / 8;

std::string FieldName(std::string member) {
  std::ranges::replace(member, '.', '_');
  return member;
}

// Counters past the end of `names` are known by their index.
void AddCounters(std::vector<Field>& fields, const char* group, size_t offset, int bits,
                 const std::vector<const char*>& names = {}) {
  for (size_t i = 0; i < Counters().size(); ++i) {
    const std::string name = i < names.size() ? names[i] : fmt::format("{}_{}", group, i);
    fields.push_back({name, offset / sizeof(uint32_t) + i, bits});
  }
}

std::vector<Field> MakeCounterFields() {
  std::vector<Field> fields;
  AddCounters(fields, "stat", offsetof(PlayerState, stats), 16,
              {"health", "holdable", "rune", "weapons", "armor", "dead_yaw", "clients_ready",
               "max_health"});
  fields[kHealthStat].role = "health";
  const size_t score = fields.size();
  AddCounters(fields, "persistent", offsetof(PlayerState, persistent), 16,
              {"score", "hits", "rank", "team", "spawn_count", "player_events", "attacker",
               "attacked_armor", "deaths", "impressive", "excellent", "defend", "assist",
               "gauntlet", "captures"});
  fields[score].role = "score";
  AddCounters(fields, "ammo", offsetof(PlayerState, ammo), 16);
  AddCounters(fields, "powerup", offsetof(PlayerState, powerups), 32);
  return fields;
}

}  // namespace

#define REEL_FIELD(member, ...) \
  { .name = FieldName(#member), .word = offsetof(Struct, member) / sizeof(uint32_t), __VA_ARGS__ }

const std::vector<Field>& EntityFields() {
  using Struct = EntityState;
  static const std::vector<Field> fields = {
      REEL_FIELD(position.time, .bits = 32),
      REEL_FIELD(position.base.x, .bits = kFloat),
      REEL_FIELD(position.base.y, .bits = kFloat),
      REEL_FIELD(position.delta.x, .bits = kFloat, .step = kVelocityStep),
      REEL_FIELD(position.delta.y, .bits = kFloat, .step = kVelocityStep),
      REEL_FIELD(position.base.z, .bits = kFloat),
      REEL_FIELD(direction.base.y, .bits = kFloat, .role = "yaw"),
      REEL_FIELD(position.delta.z, .bits = kFloat, .step = kVelocityStep),
      REEL_FIELD(direction.base.x, .bits = kFloat, .role = "pitch"),
      REEL_FIELD(event, .bits = 10),
      REEL_FIELD(angles2.y, .bits = kFloat),
      REEL_FIELD(type, .bits = 8),
      REEL_FIELD(torso_animation, .bits = 8),
      REEL_FIELD(event_parameter, .bits = 8),
      REEL_FIELD(legs_animation, .bits = 8),
      REEL_FIELD(ground_entity, .bits = 10),
      REEL_FIELD(position.type, .bits = 8),
      REEL_FIELD(flags, .bits = 19),
      REEL_FIELD(other_entity, .bits = 10),
      REEL_FIELD(weapon, .bits = 8),
      REEL_FIELD(client, .bits = 8),
      REEL_FIELD(angles.y, .bits = kFloat),
      REEL_FIELD(position.duration, .bits = 32),
      REEL_FIELD(direction.type, .bits = 8),
      REEL_FIELD(origin.x, .bits = kFloat),
      REEL_FIELD(origin.y, .bits = kFloat),
      REEL_FIELD(origin.z, .bits = kFloat),
      REEL_FIELD(solid, .bits = 24),
      REEL_FIELD(powerups, .bits = 16),
      REEL_FIELD(model, .bits = 8),
      REEL_FIELD(other_entity2, .bits = 10),
      REEL_FIELD(loop_sound, .bits = 8),
      REEL_FIELD(generic, .bits = 8),
      REEL_FIELD(origin2.z, .bits = kFloat),
      REEL_FIELD(origin2.x, .bits = kFloat),
      REEL_FIELD(origin2.y, .bits = kFloat),
      REEL_FIELD(model2, .bits = 8),
      REEL_FIELD(angles.x, .bits = kFloat),
      REEL_FIELD(time, .bits = 32),
      REEL_FIELD(direction.time, .bits = 32),
      REEL_FIELD(direction.duration, .bits = 32),
      REEL_FIELD(direction.base.z, .bits = kFloat),
      REEL_FIELD(direction.delta.x, .bits = kFloat),
      REEL_FIELD(direction.delta.y, .bits = kFloat),
      REEL_FIELD(direction.delta.z, .bits = kFloat),
      REEL_FIELD(time2, .bits = 32),
      REEL_FIELD(angles.z, .bits = kFloat),
      REEL_FIELD(angles2.x, .bits = kFloat),
      REEL_FIELD(angles2.z, .bits = kFloat),
      REEL_FIELD(light, .bits = 32),
      REEL_FIELD(frame, .bits = 16),
  };
  return fields;
}

const std::vector<Field>& PlayerFields() {
  using Struct = PlayerState;
  static const std::vector<Field> fields = {
      REEL_FIELD(command_time, .bits = 32),
      REEL_FIELD(origin.x, .bits = kFloat, .step = kEyeStep),
      REEL_FIELD(origin.y, .bits = kFloat, .step = kEyeStep),
      REEL_FIELD(bob_cycle, .bits = 8),
      REEL_FIELD(velocity.x, .bits = kFloat, .step = kVelocityStep),
      REEL_FIELD(velocity.y, .bits = kFloat, .step = kVelocityStep),
      REEL_FIELD(view.y, .bits = kFloat, .role = "yaw"),
      REEL_FIELD(view.x, .bits = kFloat, .role = "pitch"),
      REEL_FIELD(weapon_time, .bits = 16),
      REEL_FIELD(origin.z, .bits = kFloat, .step = kEyeStep),
      REEL_FIELD(velocity.z, .bits = kFloat, .step = kVelocityStep),
      REEL_FIELD(legs_timer, .bits = 8),
      REEL_FIELD(move_time, .bits = 16),
      REEL_FIELD(event_sequence, .bits = 16),
      REEL_FIELD(torso_animation, .bits = 8),
      REEL_FIELD(move_direction, .bits = 4),
      REEL_FIELD(event0, .bits = 8),
      REEL_FIELD(legs_animation, .bits = 8),
      REEL_FIELD(event1, .bits = 8),
      REEL_FIELD(move_flags, .bits = 16),
      REEL_FIELD(ground_entity, .bits = 10),
      REEL_FIELD(weapon_state, .bits = 4),
      REEL_FIELD(flags, .bits = 16),
      REEL_FIELD(external_event, .bits = 10),
      REEL_FIELD(gravity, .bits = 16),
      REEL_FIELD(speed, .bits = 16),
      REEL_FIELD(delta_yaw, .bits = 16),
      REEL_FIELD(external_event_parameter, .bits = 8),
      REEL_FIELD(view_height, .bits = 8, .role = "eye_height"),
      REEL_FIELD(damage_event, .bits = 8),
      REEL_FIELD(damage_yaw, .bits = 8),
      REEL_FIELD(damage_pitch, .bits = 8),
      REEL_FIELD(damage_count, .bits = 8),
      REEL_FIELD(generic, .bits = 8),
      REEL_FIELD(move_type, .bits = 8),
      REEL_FIELD(delta_pitch, .bits = 16),
      REEL_FIELD(delta_roll, .bits = 16),
      REEL_FIELD(torso_timer, .bits = 12),
      REEL_FIELD(event_parameter0, .bits = 8),
      REEL_FIELD(event_parameter1, .bits = 8),
      REEL_FIELD(client, .bits = 8),
      REEL_FIELD(weapon, .bits = 5),
      REEL_FIELD(view.z, .bits = kFloat),
      REEL_FIELD(grapple_point.x, .bits = kFloat),
      REEL_FIELD(grapple_point.y, .bits = kFloat),
      REEL_FIELD(grapple_point.z, .bits = kFloat),
      REEL_FIELD(jump_pad, .bits = 10),
      REEL_FIELD(loop_sound, .bits = 16),
  };
  return fields;
}

const std::vector<Field>& CounterFields() {
  static const std::vector<Field> fields = MakeCounterFields();
  return fields;
}

const std::vector<Field>& LinkFields() {
  using Struct = Link;
  static const std::vector<Field> fields = {
      REEL_FIELD(origin.x, .bits = kFloat, .role = "position.x", .step = kLinkStep),
      REEL_FIELD(origin.y, .bits = kFloat, .role = "position.y", .step = kLinkStep),
      REEL_FIELD(origin.z, .bits = kFloat, .role = "position.z", .step = kLinkStep),
      REEL_FIELD(mins.x, .bits = kFloat),
      REEL_FIELD(mins.y, .bits = kFloat),
      REEL_FIELD(mins.z, .bits = kFloat, .role = "bounds.bottom"),
      REEL_FIELD(maxs.x, .bits = kFloat, .role = "bounds.radius"),
      REEL_FIELD(maxs.y, .bits = kFloat),
      REEL_FIELD(maxs.z, .bits = kFloat, .role = "bounds.top"),
      REEL_FIELD(send_flags, .bits = 32),
      REEL_FIELD(addressee, .bits = 32),
      REEL_FIELD(teleports, .bits = 32, .role = "teleports"),
  };
  return fields;
}

#undef REEL_FIELD

}  // namespace reel::quake3
