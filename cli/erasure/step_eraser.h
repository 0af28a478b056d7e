// Takes one player out of a match's steps.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "absl/status/status.h"

#include "cli/erasure/player_mask.h"
#include "reel/frame.h"

namespace reel {

// What was met in erasing a player.
struct ErasureFindings {
  void Add(const ErasureFindings& more);

  std::set<std::string> changed;       // Where, as in "player.name" or "kill.actor".
  std::set<std::string> named_fields;  // Those of the fields to blank that the match has.
  std::set<std::string> names;  // Every value that the player's entities had in the role `name`.
};

class StepEraser {
 public:
  // `fields` are blanked as personal ones are. Each is COMPONENT.FIELD, or TYPE.KEY for the events
  // whose actor is the player. All but the schema must outlive it.
  StepEraser(Schema schema, PlayerMask& mask, std::span<const std::string> fields,
             ErasureFindings& findings);

  // It must be given every step, in order.
  absl::Status Erase(Step& step);

 private:
  // Returns the entities that have become the player's, or have stopped being.
  std::set<EntityId> UpdateOwnership(Tick tick);
  bool IsPlayers(EntityId id, Tick tick) const;

  // Makes the delta state afresh each entity that it touched, and each of `changed_hands`.
  void Restate(const Frame& frame, const std::set<EntityId>& changed_hands, Delta& delta);
  void EraseField(const Schema& schema, EntityId id, const Entity& entity, FieldId field,
                  Component& component);
  std::string MaskedBlob(const FieldSpec& spec, const std::string& blob);
  uint64_t MaskedWord(const FieldSpec& spec, uint64_t word) const;
  void EraseEvent(Event& event);
  void FindNamedFields(const Schema& schema);

  const Schema schema_;
  PlayerMask& mask_;
  const std::span<const std::string> fields_;
  ErasureFindings& findings_;

  std::deque<Frame> frames_;                          // By track, as they were recorded.
  std::set<EntityId> owned_;                          // The player's entities.
  std::set<std::pair<ComponentId, uint32_t>> named_;  // The ids of `fields_`.
};

}  // namespace reel
