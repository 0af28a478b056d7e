// How a World is laid out as Reel's entities and components. docs/openarena.md has a table of them.
#pragma once

#include <optional>
#include <vector>

#include "integrations/quake3/game/fields.h"
#include "integrations/quake3/game/handles.h"
#include "integrations/quake3/game/values.h"
#include "integrations/quake3/game/world.h"

namespace reel::quake3 {

inline constexpr const char* kGameName = "openarena";
inline constexpr double kTickRate = 1000;  // A tick is the server's time, since sv_fps may change.

// An entity of the engine's has its number as its id. A player's state is an entity apart from
// their body, so that a kill cam can show the body and keep the state secret.
inline constexpr uint64_t kFirstPlayerId = 2000;  // Plus the client's number.
inline constexpr uint64_t kFirstTextId = 3000;    // Plus the index in World::texts.
inline constexpr uint64_t kAreasId = 5000;

reel_field AddField(reel_schema* schema, const char* component, const Field& field);

// A component with a field for each word of a struct.
template <class Struct>
class StructComponent {
 public:
  StructComponent(reel_schema* schema, const char* name, const std::vector<Field>& fields) {
    Check(reel_schema_add_component(schema, name, &component_));
    for (const Field& field : fields) {
      const auto word = static_cast<uint16_t>(field.word);
      members_.push_back({AddField(schema, name, field), word, field.bits == kFloat});
    }
  }

  // `recorded` is what the entity has had until now. If `value` is null, the component is dropped.
  void Write(reel_recorder* recorder, uint64_t entity, const Struct* value,
             std::optional<Struct>& recorded) const {
    if (value == nullptr) {
      if (recorded) reel_drop_component(recorder, entity, component_);
      recorded.reset();
      return;
    }
    if (!recorded) {
      reel_add_component(recorder, entity, component_);
      recorded.emplace();
    }
    const Words<Struct> now = WordsOf(*value);
    const Words<Struct> before = WordsOf(*recorded);
    if (now == before) return;
    for (const auto [field, word, is_float] : members_) {
      if (now[word] == before[word]) continue;
      if (is_float) {
        reel_set_real(recorder, entity, field, std::bit_cast<float>(now[word]));
      } else {
        reel_set_int(recorder, entity, field, static_cast<int32_t>(now[word]));
      }
    }
    *recorded = *value;
  }

  // Gives nothing if the entity lacks the component.
  std::optional<Struct> Read(const Values& values, uint64_t entity) const {
    Words<Struct> words{};
    for (const auto [field, word, is_float] : members_) {
      if (is_float) {
        const std::optional<double> value = values.Real(entity, field);
        if (!value) return std::nullopt;
        words[word] = std::bit_cast<uint32_t>(static_cast<float>(*value));
      } else {
        const std::optional<int64_t> value = values.Int(entity, field);
        if (!value) return std::nullopt;
        words[word] = static_cast<uint32_t>(*value);
      }
    }
    return std::bit_cast<Struct>(words);
  }

 private:
  struct Member {
    reel_field field;
    uint16_t word;
    bool is_float;
  };

  reel_component component_ = 0;
  std::vector<Member> members_;
};

// Any thread may use it.
struct MatchSchema {
  // It is never destroyed, since recorders' threads run until the process ends.
  static const MatchSchema& Get();

  // Brings the part of the world that this entity holds up to date, or removes it.
  void ReadInto(World& world, const Values& values, uint64_t id) const;

  const Handle<reel_schema> handle;
  const StructComponent<EntityState> entity;
  const StructComponent<Link> link;
  const StructComponent<PlayerState> state;
  const reel_field player_id, player_name, player_team;
  const reel_field view_lag;
  const reel_field text;
  const reel_field area_groups;

 private:
  MatchSchema();
};

}  // namespace reel::quake3
