#include "core/codec/window/frame_diff.h"

#include <algorithm>

namespace reel::codec {
namespace {

// Counts the entity's fields and components that differ from the record's, up to `limit`.
size_t CountDifferences(const Layout& layout, const Record& record, const Entity& entity,
                        size_t limit) {
  size_t count = 0;
  auto part = record.parts.begin();
  for (const Component& component : entity.components) {
    while (part != record.parts.end() && part->component < component.id) ++part;
    const bool shared = part != record.parts.end() && part->component == component.id;
    if (!shared) ++count;
    const Layout::Field* fields = layout.fields().data() + layout.first(component.id);
    for (uint32_t i = 0; i < component.words.size(); ++i) {
      const uint64_t word = shared ? record.slots[part->first_slot + i].word : 0;
      if (!component.blobs.empty() && fields[i].blob()) {
        count +=
            shared ? component.blob(i) != record.blobs[word].bytes : !component.blob(i).empty();
      } else {
        count += component.words[i] != word;
      }
    }
    if (count >= limit) return limit;
  }
  return count;
}

}  // namespace

bool HasSameParts(const Record& record, const Entity& entity) {
  return std::ranges::equal(record.parts, entity.components, {}, &Record::Part::component,
                            &Component::id);
}

FrameDiff& FrameDiffer::Diff(const Layout& layout, const State& state, const Frame& frame,
                             bool keyframe) {
  for (const Handle handle : changed_handles_) diff_.changed[handle] = nullptr;
  changed_handles_.clear();
  diff_.changed.resize(state.records.size());
  diff_.ended.clear();
  diff_.woken.clear();
  diff_.spawns.clear();
  diff_.events = frame.events();
  if (keyframe) {
    handles_.clear();
    for (Handle handle = 0; handle < state.records.size(); ++handle) {
      if (!state.records[handle].vacant) handles_[state.records[handle].id] = handle;
    }
    for (const auto& [id, entity] : frame.entities()) {
      DiffEntity(layout, state, id, entity.get(), frame.tick());
    }
  } else {
    for (const EntityId id : frame.touched()) {
      DiffEntity(layout, state, id, frame.Find(id), frame.tick());
    }
  }
  return diff_;
}

void FrameDiffer::DiffEntity(const Layout& layout, const State& state, EntityId id,
                             const Entity* entity, Tick tick) {
  std::optional<Handle> handle;
  if (const auto found = handles_.find(id); found != handles_.end()) {
    const Record& record = state.records[found->second];
    if (!record.vacant && record.id == id) handle = found->second;
  }
  const Record* living = handle && state.records[*handle].alive ? &state.records[*handle] : nullptr;
  if (entity == nullptr) {
    if (living != nullptr) diff_.ended.push_back(*handle);
  } else if (living == nullptr || entity->born == tick || !HasSameParts(*living, *entity)) {
    diff_.spawns.push_back({id, entity, handle, entity->born == tick});
  } else if (CountDifferences(layout, *living, *entity, 1) > 0) {
    diff_.changed[*handle] = entity;
    changed_handles_.push_back(*handle);
    if (living->history == 0) diff_.woken.push_back(*handle);
  }
}

uint32_t ChooseReference(const Layout& layout, const State& state, Handle handle,
                         const Entity& entity) {
  // Naming another record costs about as much as one field.
  size_t fewest = CountDifferences(layout, state.records[handle], entity, SIZE_MAX);
  uint32_t best = 0;
  for (uint32_t i = 0; i < state.recent_spawns.size() && fewest > 1; ++i) {
    const size_t limit = best == 0 ? fewest - 1 : fewest;
    const size_t count =
        CountDifferences(layout, state.records[state.recent_spawns[i]], entity, limit);
    if (count < limit) {
      fewest = count;
      best = i + 1;
    }
  }
  return best;
}

}  // namespace reel::codec
