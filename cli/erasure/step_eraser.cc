#include "cli/erasure/step_eraser.h"

#include <algorithm>
#include <utility>

#include "cli/files/field_names.h"
#include "core/base/status.h"
#include "core/codec/label.h"

namespace reel {
namespace {

// Empty if the entity stands for no player.
std::string PlayerOf(const Schema& schema, const Entity& entity) {
  std::string player;
  ReadLabel(schema, entity, Role::kPlayer, player);
  return player;
}

uint64_t WordOfNumber(FieldType type, int64_t number) {
  if (type == FieldType::kFloat) return ToWord(static_cast<float>(number));
  if (type == FieldType::kDouble) return ToWord(static_cast<double>(number));
  return ToWord(number);
}

}  // namespace

void ErasureFindings::Add(const ErasureFindings& more) {
  changed.insert(more.changed.begin(), more.changed.end());
  named_fields.insert(more.named_fields.begin(), more.named_fields.end());
  names.insert(more.names.begin(), more.names.end());
}

StepEraser::StepEraser(Schema schema, PlayerMask& mask, std::span<const std::string> fields,
                       ErasureFindings& findings)
    : schema_(std::move(schema)), mask_(mask), fields_(fields), findings_(findings) {
  FindNamedFields(schema_);
}

void StepEraser::FindNamedFields(const Schema& schema) {
  for (const std::string& name : fields_) {
    const std::optional<FieldId> field = FindFieldNamed(schema, name);
    if (!field) continue;
    named_.emplace(field->component, field->index);
    findings_.named_fields.insert(name);
  }
}

absl::Status StepEraser::Erase(Step& step) {
  while (frames_.size() < step.tracks.size()) frames_.emplace_back(schema_);
  for (TrackId track = 0; track < frames_.size(); ++track) {
    const Delta& delta = step.on(track);
    if (delta.schema()) FindNamedFields(*delta.schema());
    REEL_RETURN_IF_ERROR(frames_[track].Apply(step.tick, delta));
  }
  const std::set<EntityId> changed_hands = UpdateOwnership(step.tick);
  for (TrackId track = 0; track < frames_.size(); ++track) {
    Delta& delta = step.on(track);
    Restate(frames_[track], changed_hands, delta);
    for (Event& event : delta.events()) EraseEvent(event);
    for (Packet& packet : delta.packets()) {
      std::string masked = mask_.Bytes(packet.data);
      if (masked != packet.data) findings_.changed.insert("packets");
      packet.data = std::move(masked);
    }
  }
  return absl::OkStatus();
}

std::set<EntityId> StepEraser::UpdateOwnership(Tick tick) {
  std::set<EntityId> changed_hands;
  for (const Frame& frame : frames_) {
    for (const EntityId id : frame.touched()) {
      if (IsPlayers(id, tick) == owned_.contains(id)) continue;
      changed_hands.insert(id);
      if (owned_.erase(id) == 0) owned_.insert(id);
    }
  }
  return changed_hands;
}

// Any track may say whose an entity is. One that stops saying so, as a corpse might, stays theirs.
bool StepEraser::IsPlayers(EntityId id, Tick tick) const {
  bool is_anothers = false;
  bool is_old = false;
  for (const Frame& frame : frames_) {
    const Entity* entity = frame.Find(id);
    if (entity == nullptr) continue;
    const std::string player = PlayerOf(frame.schema(), *entity);
    if (player == mask_.id()) return true;
    is_anothers = is_anothers || !player.empty();
    is_old = is_old || entity->born < tick;
  }
  return is_old && !is_anothers && owned_.contains(id);
}

void StepEraser::Restate(const Frame& frame, const std::set<EntityId>& changed_hands,
                         Delta& delta) {
  Delta restated;
  if (delta.keyframe()) restated.MakeKeyframe();
  if (delta.schema()) restated.Declare(frame.schema());
  restated.events() = std::move(delta.events());
  restated.packets() = std::move(delta.packets());

  std::set<EntityId> ids(frame.touched().begin(), frame.touched().end());
  for (const EntityId id : changed_hands) {
    if (frame.Find(id) != nullptr) ids.insert(id);
  }
  for (const EntityId id : ids) {
    const Entity* entity = frame.Find(id);
    if (entity == nullptr) {
      restated.Remove(id);
      continue;
    }
    if (entity->born == frame.tick()) {
      restated.Spawn(id);
    } else {
      restated.Restate(id);
    }
    for (Component component : entity->components) {
      for (FieldId field{component.id}; field.index < component.words.size(); ++field.index) {
        EraseField(frame.schema(), id, *entity, field, component);
      }
      Describe(frame.schema(), id, component, restated);
    }
  }
  delta = std::move(restated);
}

void StepEraser::EraseField(const Schema& schema, EntityId id, const Entity& entity, FieldId field,
                            Component& component) {
  const FieldSpec& spec = schema.field(field);
  const Role role = spec.options.role;
  const bool is_players = owned_.contains(id);
  // A player who lost their id or their team would lose their events and their team's tracks.
  const bool may_blank = is_players && role != Role::kPlayer && role != Role::kTeam;
  const bool blanks =
      may_blank && (spec.options.personal || named_.contains({field.component, field.index}));
  const auto set = [&](auto& value, auto erased) {
    if (erased == value) return;
    findings_.changed.insert(schema.NameOf(field));
    value = std::move(erased);
  };

  if (!spec.is_blob()) {
    uint64_t& word = component.words[field.index];
    set(word, blanks ? 0 : MaskedWord(spec, word));
    return;
  }
  std::string& blob = component.blobs[component.words[field.index]];
  if (role == Role::kName && is_players) {
    if (blob.empty()) return;
    findings_.names.insert(blob);
    set(blob, mask_.alias_name());
  } else if (blanks) {
    set(blob, std::string());
  } else if (role == Role::kPlayer) {
    set(blob, mask_.Id(blob));
  } else if (role != Role::kName ||
             PlayerOf(schema, entity).empty()) {  // Not another player's name.
    set(blob, MaskedBlob(spec, blob));
  }
}

std::string StepEraser::MaskedBlob(const FieldSpec& spec, const std::string& blob) {
  const auto mask_text = [&](const std::string& text) {
    return spec.type == FieldType::kString ? mask_.Text(text) : mask_.Bytes(text);
  };
  if (!spec.list) return mask_text(blob);
  std::string masked;
  for (std::string_view list = blob; !list.empty();) {
    if (spec.is_text()) {
      AppendText(masked, mask_text(std::string(TakeText(list))));
    } else {
      AppendWord(masked, MaskedWord(spec, TakeWord(list)));
    }
  }
  return masked;
}

uint64_t StepEraser::MaskedWord(const FieldSpec& spec, uint64_t word) const {
  if (spec.options.role == Role::kPlayer) {
    const bool is_id = LabelOfWord(spec, word) == mask_.id();
    return is_id ? WordOfNumber(spec.type, mask_.alias_number()) : word;
  }
  return spec.type == FieldType::kInt ? ToWord(mask_.Number(FromWord<int64_t>(word))) : word;
}

void StepEraser::EraseEvent(Event& event) {
  const auto set = [&](std::string_view part, auto& value, auto erased) {
    if (erased == value) return;
    findings_.changed.insert(fmt::format("{}.{}", event.type, part));
    value = std::move(erased);
  };
  for (auto& [key, value] : event.data) {
    const auto named = std::ranges::find(fields_, event.type + "." + key);
    if (named != fields_.end()) findings_.named_fields.insert(*named);
    if (named != fields_.end() && event.actor == mask_.id()) {
      set(key, value, Scalar());
    } else if (auto* text = std::get_if<std::string>(&value)) {
      set(key, *text, mask_.Text(*text));
    } else if (auto* number = std::get_if<int64_t>(&value)) {
      set(key, *number, mask_.Number(*number));
    }
    set("data", key, key == mask_.id() ? mask_.Text(key) : key);  // As in a table of scores.
  }
  set("actor", event.actor, mask_.Id(event.actor));
  set("target", event.target, mask_.Id(event.target));
}

}  // namespace reel
