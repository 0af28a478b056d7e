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
    shaped.bytes += kComponentBytes + 8 * layout.count(component);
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
  constexpr uint64_t kLongest = 4096;
  stretch = kUnstretched * std::min(gap, kLongest) / std::clamp<uint64_t>(tick_gap, 1, kLongest);
  tick_gap = gap;
}

void State::Bury(Handle handle) {
  Record& record = records[handle];
  record.alive = false;
  record.history = 0;
  --living;
  living_bytes -= record.bytes;
  ghost_bytes += record.bytes;
  ghosts.push_back(handle);
}

void State::Revive(Handle handle) {
  Record& record = records[handle];
  record.alive = true;
  ++living;
  living_bytes += record.bytes;
  ghost_bytes -= record.bytes;
  revived = true;
}

Handle State::NewRecord(EntityId id) {
  if (vacant.empty()) {
    vacant.push_back(records.size());
    records.emplace_back();
  }
  const Handle handle = vacant.back();
  vacant.pop_back();
  records[handle].id = last_new_id = id;
  records[handle].vacant = false;
  return handle;
}

void State::ForgetGhosts() {
  if (std::exchange(revived, false)) {
    std::erase_if(ghosts, [&](Handle handle) { return records[handle].alive; });
  }
  while (ghosts.size() > kMaxGhosts || ghost_bytes > kMaxGhostBytes) {
    Record& record = records[ghosts.front()];
    ghost_bytes -= record.bytes;
    record = {.listed = record.listed};
    vacant.push_back(ghosts.front());
    ghosts.pop_front();
  }
}

void State::BuryAll() {
  for (Handle handle = 0; handle < records.size(); ++handle) {
    if (records[handle].alive) Bury(handle);
  }
}

}  // namespace reel::codec
