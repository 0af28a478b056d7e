#include "core/codec/window/state.h"

#include <algorithm>
#include <utility>

namespace reel::codec {

void Record::CopyValues(const Record& other) {
  if (this == &other) return;
  bytes = other.bytes;
  parts = other.parts;
  slots = other.slots;
  blobs = other.blobs;
  hot = other.hot;
}

void Record::Reshape(const Layout& layout, const std::vector<ComponentId>& components,
                     const Record& other) {
  Record shaped;
  for (const ComponentId component : components) {
    const auto old = std::ranges::lower_bound(other.parts, component, {}, &Part::component);
    const bool shared = old != other.parts.end() && old->component == component;
    shaped.parts.push_back({component, static_cast<uint32_t>(shaped.slots.size())});
    shaped.bytes += kComponentBytes + sizeof(uint64_t) * layout.count(component);
    for (uint32_t i = 0; i < layout.count(component); ++i) {
      const auto field = static_cast<uint16_t>(layout.first(component) + i);
      Slot slot = shared ? other.slots[old->first_slot + i] : Slot{.field = field};
      if (layout.fields()[field].blob()) {
        shaped.blobs.push_back(shared ? other.blobs[slot.word] : Blob());
        shaped.bytes += shaped.blobs.back().bytes.size();
        slot.word = shaped.blobs.size() - 1;
      }
      if (slot.history != 0) shaped.hot.push_back(shaped.slots.size());
      shaped.slots.push_back(slot);
    }
  }
  CopyValues(shaped);
}

void State::SetTickGap(uint64_t gap) {
  constexpr uint64_t kMaxGap = 4096;
  gap_ratio = kSameGap * std::min(gap, kMaxGap) / std::clamp<uint64_t>(tick_gap, 1, kMaxGap);
  tick_gap = gap;
}

void State::Retire(Handle handle) {
  Record& record = records[handle];
  record.alive = false;
  record.history = 0;
  --living;
  living_bytes -= record.bytes;
  retired_bytes += record.bytes;
  retired.push_back(handle);
}

void State::Activate(Handle handle) {
  Record& record = records[handle];
  record.alive = true;
  ++living;
  living_bytes += record.bytes;
  retired_bytes -= record.bytes;
  any_reactivated = true;
}

Handle State::NewRecord(EntityId id) {
  if (vacant.empty()) {
    vacant.push_back(records.size());
    records.emplace_back();
  }
  const Handle handle = vacant.back();
  vacant.pop_back();
  last_new_id = id;
  records[handle].id = id;
  records[handle].vacant = false;
  return handle;
}

void State::AddRecentSpawn(Handle handle) {
  std::erase(recent_spawns, handle);
  if (recent_spawns.size() == kMaxRecentSpawns) recent_spawns.pop_back();
  recent_spawns.insert(recent_spawns.begin(), handle);
}

void State::EvictRetired() {
  if (any_reactivated) {
    any_reactivated = false;
    std::erase_if(retired, [&](Handle handle) { return records[handle].alive; });
  }
  while (retired.size() > kMaxRetired || retired_bytes > kMaxRetiredBytes) {
    Record& record = records[retired.front()];
    retired_bytes -= record.bytes;
    record = {.in_hot_list = record.in_hot_list};
    vacant.push_back(retired.front());
    retired.pop_front();
  }
}

void State::RetireAll() {
  for (Handle handle = 0; handle < records.size(); ++handle) {
    if (records[handle].alive) Retire(handle);
  }
}

}  // namespace reel::codec
