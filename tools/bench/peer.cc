#include "tools/bench/peer.h"

#include <cmath>
#include <optional>

#include "core/base/compress.h"
#include "core/base/status.h"
#include "core/codec/window/layout.h"
#include "core/model/wire.h"
#include "peer.pb.h"

namespace reel::bench {
namespace {

// Many games keep whole numbers in floats, and those subtract well.
std::optional<int64_t> WholeNumberIn(uint64_t float_word) {
  constexpr float kLargest = 1 << 24;
  const float value = FromWord<float>(float_word);
  if (!(std::abs(value) <= kLargest)) return std::nullopt;
  const auto whole = static_cast<int64_t>(value);
  return ToWord(static_cast<float>(whole)) == float_word ? std::optional(whole) : std::nullopt;
}

// A float's is even if whole numbers were subtracted, and odd if the floats' bits were.
int64_t Difference(FieldType type, uint64_t old, uint64_t now) {
  const auto of_bits = FromWord<int64_t>(now - old);
  if (type != FieldType::kFloat) return of_bits;
  const std::optional<int64_t> old_whole = WholeNumberIn(old);
  const std::optional<int64_t> now_whole = WholeNumberIn(now);
  return old_whole && now_whole ? 2 * (*now_whole - *old_whole) : 2 * of_bits + 1;
}

uint64_t AddDifference(FieldType type, uint64_t old, int64_t difference) {
  if (type != FieldType::kFloat) return old + ToWord(difference);
  if (difference % 2 != 0) return old + ToWord((difference - 1) / 2);
  const int64_t whole = static_cast<int64_t>(FromWord<float>(old)) + difference / 2;
  return ToWord(static_cast<float>(whole));
}

void AddFields(const codec::Layout& layout, PeerNumbers numbers, const Component* old,
               const Component& now, PeerEntity& out) {
  for (uint32_t i = 0; i < now.words.size(); ++i) {
    const uint32_t number = layout.first(now.id) + i;
    const codec::Layout::Field& field = layout.fields()[number];
    if (field.blob()) {
      if (now.blob(i) == (old != nullptr ? old->blob(i) : "")) continue;
      out.add_blobs(now.blob(i));
    } else if (now.words[i] == (old != nullptr ? old->words[i] : 0)) {
      continue;
    } else if (numbers == PeerNumbers::kDifferences) {
      out.add_integers(Difference(field.type, old != nullptr ? old->words[i] : 0, now.words[i]));
    } else if (field.type == FieldType::kFloat) {
      out.add_floats(now.words[i]);
    } else if (field.type == FieldType::kDouble) {
      out.add_doubles(now.words[i]);
    } else {
      out.add_integers(FromWord<int64_t>(now.words[i]));
    }
    out.add_fields(number);
  }
}

void AddEntity(const codec::Layout& layout, PeerNumbers numbers, EntityId id, const Entity* old,
               const Entity& now, PeerEntity& out) {
  out.set_id(id);
  out.set_is_new(old == nullptr);
  for (const Component& component : now.components) {
    const Component* was = old != nullptr ? old->Find(component.id) : nullptr;
    if (was == nullptr) out.add_added(component.id);
    AddFields(layout, numbers, was, component, out);
  }
  if (old == nullptr) return;
  for (const Component& component : old->components) {
    if (now.Find(component.id) == nullptr) out.add_dropped(component.id);
  }
}

uint64_t WordOf(const Entity* entity, FieldId field) {
  const Component* component = entity != nullptr ? entity->Find(field.component) : nullptr;
  return component != nullptr ? component->words[field.index] : 0;
}

void ReadEntity(const codec::Layout& layout, PeerNumbers numbers, const Frame& last,
                const PeerEntity& entity, Delta& delta) {
  const EntityId id = entity.id();
  if (entity.is_new()) delta.Spawn(id);
  for (const ComponentId component : entity.added()) delta.Add(id, component);
  for (const ComponentId component : entity.dropped()) delta.Drop(id, component);
  const bool has_base = numbers == PeerNumbers::kDifferences && !entity.is_new();
  const Entity* base = has_base ? last.Find(id) : nullptr;
  // Each field takes the next value from the array for its type.
  const int64_t* next_integer = entity.integers().data();
  const uint32_t* next_float = entity.floats().data();
  const uint64_t* next_double = entity.doubles().data();
  auto next_blob = entity.blobs().begin();
  for (const uint32_t number : entity.fields()) {
    const codec::Layout::Field& field = layout.fields()[number];
    if (field.blob()) {
      delta.SetBlob(id, field.id, *next_blob++);
    } else if (numbers == PeerNumbers::kDifferences) {
      delta.SetWord(id, field.id,
                    AddDifference(field.type, WordOf(base, field.id), *next_integer++));
    } else if (field.type == FieldType::kFloat) {
      delta.SetWord(id, field.id, *next_float++);
    } else if (field.type == FieldType::kDouble) {
      delta.SetWord(id, field.id, *next_double++);
    } else {
      delta.SetWord(id, field.id, ToWord(*next_integer++));
    }
  }
}

}  // namespace

std::vector<std::string> EncodePeer(const MatchHeader& header, std::span<const Step> steps,
                                    PeerNumbers numbers) {
  const codec::Layout layout(header.schema);
  std::vector<std::string> windows;
  PeerWindow window;
  Frame frame(header.schema);
  Tick start = steps.front().tick;
  for (const Step& step : steps) {
    Frame last = frame;
    if (step.tick - start >= header.TicksIn(10)) {
      windows.push_back(window.SerializeAsString());
      window.Clear();
      start = step.tick;
      last = Frame();
    }
    frame.Apply(step.tick, step.tracks[kMainTrack]).IgnoreError();  // Its reader has checked it.
    PeerFrame& out = *window.add_frames();
    out.set_ticks_on(step.tick - last.tick());
    const Differences differences = Compare(last, frame);
    out.mutable_removed()->Assign(differences.ended.begin(), differences.ended.end());
    for (const EntityId id : differences.changed) {
      AddEntity(layout, numbers, id, last.Find(id), *frame.Find(id), *out.add_entities());
    }
    for (const EntityId id : differences.appeared) {
      AddEntity(layout, numbers, id, nullptr, *frame.Find(id), *out.add_entities());
    }
    for (const Event& event : frame.events()) *out.add_events() = ToWire(event);
  }
  windows.push_back(window.SerializeAsString());
  return windows;
}

absl::Status DecodePeer(std::span<const std::string> windows, PeerNumbers numbers, Frame& frame,
                        const std::function<void()>& on_frame) {
  const codec::Layout layout(frame.schema());
  PeerWindow window;
  Delta delta;
  for (const std::string& compressed : windows) {
    REEL_ASSIGN_OR_RETURN(const std::string bytes, Decompress(compressed, INT32_MAX));
    if (!window.ParseFromString(bytes)) return DataLoss("the peer cannot read its own window");
    Tick tick = -1;
    for (const PeerFrame& change : window.frames()) {
      delta.Clear();
      if (tick < 0) delta.MakeKeyframe();
      tick += static_cast<Tick>(change.ticks_on());
      for (const EntityId id : change.removed()) delta.Remove(id);
      for (const PeerEntity& entity : change.entities()) {
        ReadEntity(layout, numbers, frame, entity, delta);
      }
      for (const v1::Event& event : change.events()) delta.Emit(FromWire(event));
      REEL_RETURN_IF_ERROR(frame.Apply(tick, delta));
      on_frame();
    }
  }
  return absl::OkStatus();
}

}  // namespace reel::bench
