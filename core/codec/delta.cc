#include "reel/delta.h"

#include "core/match/little_endian.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "reel/limits.h"

namespace reel {
namespace {

bool IsValidWord(FieldType type, uint64_t word) {
  return type == FieldType::kBool ? word <= 1 : type != FieldType::kFloat || word >> 32 == 0;
}

// Each of these says what is wrong, or gives null.
const char* FaultInText(const FieldSpec& field, std::string_view text) {
  return field.type == FieldType::kString && !IsUtf8(text) ? "the string is not UTF-8" : nullptr;
}

const char* FaultInBlob(const FieldSpec& field, std::string_view blob) {
  static_assert(kMaxValueBytes == 1 << 20);
  if (blob.size() > kMaxValueBytes) return "the value is over the limit of 1 MiB";
  const Role role = field.options.role;
  static_assert(kMaxNameBytes == 256);
  if ((role == Role::kPlayer || role == Role::kName || role == Role::kTeam) &&
      blob.size() > kMaxNameBytes) {
    return "a player's id, name or team is over the limit of 256 bytes";
  }
  if (!field.list) return FaultInText(field, blob);
  while (!blob.empty()) {
    if (!field.is_text()) {
      if (blob.size() < 8 || !IsValidWord(field.type, TakeWord(blob)))
        return "the list is malformed";
    } else if (blob.size() < 4 || blob.size() - 4 < ReadFixed<uint32_t>(blob.data())) {
      return "the list is malformed";
    } else if (const char* fault = FaultInText(field, TakeText(blob))) {
      return fault;
    }
  }
  return nullptr;
}

const char* FaultIn(const Schema& schema, const Delta& delta, const Delta::Change& change) {
  using Op = Delta::Op;
  if (change.op == Op::kAdd || change.op == Op::kDrop) {
    return change.field.component < schema.components().size() ? nullptr
                                                               : "the schema has no such component";
  }
  if (change.op != Op::kSetWord && change.op != Op::kSetBlob) return nullptr;
  if (!schema.Has(change.field)) return "the schema has no such field";
  const FieldSpec& field = schema.field(change.field);
  if (field.is_blob() && change.op == Op::kSetBlob) return FaultInBlob(field, delta.blob(change));
  const bool fits =
      !field.is_blob() && change.op == Op::kSetWord && IsValidWord(field.type, change.word);
  return fits ? nullptr : "the value is not of the field's type";
}

}  // namespace

size_t Delta::bytes() const {
  return sizeof(Delta) + changes_.size() * sizeof(Change) + blobs_.size() +
         events_.size() * 2 * sizeof(Event);
}

void Delta::Clear() {
  changes_.clear();
  blobs_.clear();
  events_.clear();
  keyframe_ = false;
}

absl::Status Delta::DropInvalid(const Schema& schema) {
  absl::Status first;
  std::erase_if(changes_, [&](const Change& change) {
    const char* fault = FaultIn(schema, *this, change);
    if (fault != nullptr && first.ok()) {
      first = InvalidArgument(
          "entity {}{}: {}", change.entity,
          schema.Has(change.field) ? ", field " + Quoted(schema.NameOf(change.field)) : "", fault);
    }
    return fault != nullptr;
  });
  std::erase_if(events_, [&](const Event& event) {
    const absl::Status status = Validate(event);
    first.Update(status);
    return !status.ok();
  });
  if (events_.size() > kMaxEventsPerTick) {
    first.Update(InvalidArgument("there are {} events on one tick, and the limit is {}",
                                 events_.size(), kMaxEventsPerTick));
    events_.resize(kMaxEventsPerTick);
  }
  return first;
}

size_t Step::bytes() const {
  size_t total = sizeof(Step);
  for (const Delta& delta : tracks) total += delta.bytes();
  return total;
}

void Step::Clear() {
  after_gap = false;
  for (Delta& delta : tracks) delta.Clear();
}

}  // namespace reel
