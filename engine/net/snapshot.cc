#include "engine/net/snapshot.h"

#include <bit>
#include <utility>

#include "engine/net/stream.h"
#include "reel/limits.h"

// A snapshot is three lists: the entities that ended, those that changed, and the events. A changed
// entity is a list of components, each of which is dropped, or has a mask for every few fields
// followed by those that differ: a number as its difference, and anything else whole.

namespace reel::engine {
namespace {

constexpr uint32_t kFieldsPerMask = 48;
constexpr int64_t kEndOfEntity = 0;  // Otherwise a component's id plus 1, negated if it is dropped.

void TransferScalar(auto& stream, Scalar& scalar) {
  auto kind = static_cast<int64_t>(scalar.index());
  stream.Int(kind, 0, std::variant_size_v<Scalar> - 1);
  if (stream.kReads) scalar = DefaultAlternative<Scalar>(kind);
  if (auto* text = std::get_if<std::string>(&scalar)) stream.Name(*text);
  if (auto* number = std::get_if<int64_t>(&scalar)) stream.Int(*number);
  if (auto* flag = std::get_if<bool>(&scalar)) {
    int64_t bit = *flag;
    stream.Int(bit, 0, 1);
    *flag = bit != 0;
  }
  if (auto* real = std::get_if<double>(&scalar)) {
    auto bits = std::bit_cast<uint64_t>(*real);
    stream.Word(bits);
    *real = std::bit_cast<double>(bits);
  }
}

// An event's weight is only for highlights, so it is not sent.
void TransferEvents(auto& stream, Tick now, std::vector<Event>& events) {
  stream.Size(events, kMaxEventsPerTick);
  for (Event& event : events) {
    int64_t age = now - event.tick;
    stream.Int(age, 0, now);
    event.tick = now - age;
    for (std::string* name : {&event.type, &event.actor, &event.target}) stream.Name(*name);
    stream.Size(event.data, kMaxEventBytes / 16);
    for (auto& [key, value] : event.data) {
      stream.Name(key);
      TransferScalar(stream, value);
    }
  }
}

// A component that the baseline lacks is taken to have been zero and empty.
uint64_t WordOf(const Component* was, uint32_t field) {
  return was != nullptr ? was->words[field] : 0;
}

void WriteComponent(ByteWriter& writer, const ComponentSpec& spec, const Component* was,
                    const Component& is) {
  const auto count = static_cast<uint32_t>(spec.fields.size());
  for (uint32_t start = 0; start < count; start += kFieldsPerMask) {
    uint64_t mask = 0;
    for (uint32_t i = start; i < std::min(count, start + kFieldsPerMask); ++i) {
      const bool differs = spec.fields[i].is_blob() ? was == nullptr || was->blob(i) != is.blob(i)
                                                    : WordOf(was, i) != is.words[i];
      mask |= uint64_t{differs} << (i - start);
    }
    writer.Int(static_cast<int64_t>(mask));
    for (; mask != 0; mask &= mask - 1) {
      const uint32_t i = start + std::countr_zero(mask);
      if (spec.fields[i].is_blob()) {
        writer.Text(is.blob(i));
      } else {
        writer.Int(static_cast<int64_t>(is.words[i] - WordOf(was, i)));
      }
    }
  }
}

void ReadComponent(ByteReader& reader, const Schema& schema, EntityId entity, ComponentId id,
                   const Component* was, Delta& delta) {
  const auto count = static_cast<uint32_t>(schema.component(id).fields.size());
  delta.Add(entity, id);
  for (uint32_t start = 0; start < count; start += kFieldsPerMask) {
    uint64_t mask = reader.Count((uint64_t{1} << std::min(count - start, kFieldsPerMask)) - 1);
    for (; mask != 0; mask &= mask - 1) {
      const FieldId field{id, start + std::countr_zero(mask)};
      if (schema.field(field).is_blob()) {
        std::string blob;
        reader.Text(blob);
        delta.SetBlob(entity, field, blob);
      } else {
        int64_t change = 0;
        reader.Int(change);
        delta.SetWord(entity, field, WordOf(was, field.index) + static_cast<uint64_t>(change));
      }
    }
  }
}

void WriteEntity(ByteWriter& writer, const Schema& schema, const reel::Entity& was,
                 const reel::Entity& is) {
  for (const Component& component : was.components) {
    if (is.Find(component.id) == nullptr) writer.Int(-int64_t{component.id + 1});
  }
  for (const Component& component : is.components) {
    const Component* old = was.Find(component.id);
    if (old != nullptr && *old == component) continue;
    writer.Int(component.id + 1);
    WriteComponent(writer, schema.component(component.id), old, component);
  }
  writer.Int(kEndOfEntity);
}

void ReadEntity(ByteReader& reader, const Frame& baseline, EntityId entity, Delta& delta) {
  const reel::Entity* was = baseline.Find(entity);
  // It is restated and not spawned, since every snapshot has it as new until one is acknowledged.
  if (was == nullptr) delta.Restate(entity);
  const auto components = std::ssize(baseline.schema().components());
  while (true) {
    int64_t code = 0;
    reader.Int(code, -components, components);
    if (code == kEndOfEntity || !reader.ok()) return;
    const auto id = static_cast<ComponentId>(std::abs(code) - 1);
    if (code < 0) {
      delta.Drop(entity, id);
    } else {
      const Component* old = was != nullptr ? was->Find(id) : nullptr;
      ReadComponent(reader, baseline.schema(), entity, id, old, delta);
    }
  }
}

void TransferIds(auto& stream, std::vector<EntityId>& ids) {
  stream.Size(ids, kMaxEntities);
  EntityId last = 0;
  for (EntityId& id : ids) {
    auto step = static_cast<int64_t>(id - last);
    stream.Int(step);
    id = last + static_cast<uint64_t>(step);
    last = id;
  }
}

}  // namespace

std::string EncodeSnapshot(const Frame& baseline, const Frame& frame, std::vector<Event> events) {
  auto [appeared, changed, ended] = Compare(baseline, frame);
  changed.insert(changed.end(), appeared.begin(), appeared.end());
  ByteWriter writer;
  TransferIds(writer, ended);
  TransferIds(writer, changed);
  const reel::Entity nothing;
  for (const EntityId id : changed) {
    const reel::Entity* was = baseline.Find(id);
    WriteEntity(writer, frame.schema(), was != nullptr ? *was : nothing, *frame.Find(id));
  }
  TransferEvents(writer, frame.tick(), events);
  return writer.Take();
}

std::optional<Frame> DecodeSnapshot(const Frame& baseline, Tick tick, std::string_view bytes,
                                    Tick after) {
  ByteReader reader(bytes);
  std::vector<EntityId> ended;
  std::vector<EntityId> changed;
  TransferIds(reader, ended);
  TransferIds(reader, changed);
  Delta delta;
  for (const EntityId id : ended) delta.Remove(id);
  for (const EntityId id : changed) ReadEntity(reader, baseline, id, delta);
  std::vector<Event> events;
  TransferEvents(reader, tick, events);
  std::erase_if(events, [&](const Event& event) { return event.tick <= after; });

  if (!reader.finished()) return std::nullopt;
  if (!delta.DropInvalid(baseline.schema(), TrackKind::kState).ok()) return std::nullopt;
  Frame frame = baseline;
  if (!frame.Apply(tick, delta).ok()) return std::nullopt;
  frame.SetEvents(std::move(events));
  return frame;
}

}  // namespace reel::engine
