#include "reel/delta.h"

#include <cmath>

#include "core/model/checks.h"
#include "core/base/little_endian.h"
#include "core/base/status.h"
#include "core/base/text.h"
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
  static_assert(kMaxNameBytes == 256);
  if (IsLabel(field.options.role) && blob.size() > kMaxNameBytes) {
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

size_t BytesOf(const Packet& packet) { return kPacketOverhead + packet.data.size(); }

// A value that has no multiple of the step within half a step, in its own type, is kept as it is.
uint64_t Rounded(const FieldSpec& field, uint64_t word) {
  const double step = *field.options.step;
  const double value = ToNumber(field.type, word);
  const double multiple = std::round(value / step) * step + 0.0;  // The sum turns -0 into 0.
  const uint64_t rounded =
      field.type == FieldType::kFloat ? ToWord(static_cast<float>(multiple)) : ToWord(multiple);
  return std::abs(ToNumber(field.type, rounded) - value) <= step / 2 ? rounded : word;
}

}  // namespace

size_t Delta::bytes() const {
  size_t total = sizeof(Delta) + changes_.size() * sizeof(Change) + blobs_.size() +
                 events_.size() * 2 * sizeof(Event);
  for (const Packet& packet : packets_) total += BytesOf(packet);
  return total;
}

void Delta::Clear() {
  changes_.clear();
  blobs_.clear();
  events_.clear();
  packets_.clear();
  keyframe_ = false;
}

absl::Status Delta::DropInvalid(const Schema& schema, TrackKind kind) {
  absl::Status first;
  if (kind == TrackKind::kBytes ? has_state() : !packets_.empty()) {
    first = InvalidArgument("packets belong on a bytes track, and nothing else does");
    std::vector<Packet> packets = std::move(packets_);
    kind == TrackKind::kBytes ? Clear() : packets.clear();
    packets_ = std::move(packets);
  }
  size_t packet_bytes = 0;
  if (std::erase_if(packets_, [&](const Packet& packet) {
        return (packet_bytes += BytesOf(packet)) > kMaxPacketBytes;
      }) > 0) {
    first.Update(
        InvalidArgument("one tick's packets are over the limit of {} MiB", kMaxPacketBytes >> 20));
  }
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

void Delta::Quantise(const Schema& schema) {
  for (Change& change : changes_) {
    if (change.op != Op::kSetWord && change.op != Op::kSetBlob) continue;
    const FieldSpec& field = schema.field(change.field);
    if (!field.options.step) continue;
    if (!field.list) {
      change.word = Rounded(field, change.word);
      continue;
    }
    std::string_view list = blob(change);
    for (char* place = blobs_.data() + (change.word >> 32); !list.empty();
         place += sizeof(uint64_t)) {
      const uint64_t word = Rounded(field, TakeWord(list));
      std::memcpy(place, &word, sizeof(word));
    }
  }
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
