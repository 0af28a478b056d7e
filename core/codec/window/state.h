// The world as the codec remembers it. The encoder's and the decoder's agree after every frame.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "core/codec/window/layout.h"
#include "core/codec/window/residual.h"
#include "core/codec/window/texts.h"
#include "reel/limits.h"
#include "reel/match.h"
#include "reel/schema.h"

namespace reel::codec {

// One value and its recent past: a field of an entity, or an element of a list.
struct Slot {
  // Whether it was among its entity's latest changes.
  bool just_changed() const { return (history & 1) != 0; }

  uint64_t word = 0;        // For a text or a list, its index in Record::blobs.
  uint64_t previous = 0;    // The word before its last change.
  int32_t level = 0;        // See FieldParams::point.
  int32_t move = 0;         // How far the level moved at its last change.
  int32_t move_before = 0;  // The same, for the change before that.
  uint16_t field = 0;       // Its number in the Layout.
  uint8_t history = 0;     // A bit for each of its entity's last five changes, set if it took part.
  uint8_t mode = 0;        // The Mode in which its last change was coded.
  bool kept_mode = false;  // Whether that was the same as the mode before.
  uint8_t quantiser = 0;   // The one that its last residual was in.
  ResidualHistory residuals;
};

struct Blob {
  std::string bytes;
  std::vector<Slot> elements;  // Only for a list of numbers.
};

// Holds an entity. When the entity ends, the record is "retired": it keeps its values for a while,
// so that later spawns can be predicted from them. After that it is vacant, and can be reused.
struct Record {
  // One component, whose slots are consecutive.
  struct Part {
    ComponentId component;
    uint32_t first_slot;
  };

  const Slot* Find(FieldId field) const {
    for (const Part& part : parts) {
      if (part.component == field.component) return &slots[part.first_slot + field.index];
    }
    return nullptr;
  }

  // In both of these, `other` may be this record.
  void CopyValues(const Record& other);
  // Gives it these components, with the values of `other` where that has them, and zeros elsewhere.
  void Reshape(const Layout& layout, const std::vector<ComponentId>& components,
               const Record& other);

  EntityId id = 0;
  bool vacant = true;  // Neither alive nor retired.
  bool alive = false;
  uint8_t history = 0;       // A bit for each recent frame, set if it changed. It is hot unless 0.
  bool in_hot_list = false;  // Whether it is in State::hot.
  uint64_t coded_in = 0;     // The last frame to change, start or end it.
  size_t bytes = 0;          // As kMaxFrameBytes counts them.
  std::vector<Part> parts;
  std::vector<Slot> slots;
  std::vector<Blob> blobs;
  std::vector<uint16_t> hot;  // The slots whose history is not 0, in order.
};

// A record's index in State::records. Naming entities by these makes large ids cost nothing.
using Handle = uint32_t;

// This is over a frame's limit, because part way through a frame the world may hold entities of
// both the old frame and the new one.
inline constexpr size_t kMaxLivingBytes = 3 * kMaxFrameBytes;

struct State {
  // Past either limit, the oldest retired records become vacant.
  static constexpr size_t kMaxRetired = 1024;
  static constexpr size_t kMaxRetiredBytes = 2 << 20;
  static constexpr size_t kMaxRecentSpawns = 32;
  static constexpr int kSuccessorBits = 12;
  static constexpr int kGapRatioBits = 8;
  static constexpr int32_t kSameGap = 1 << kGapRatioBits;

  void SetTickGap(uint64_t gap);

  // Requires: the record is alive.
  void Retire(Handle handle);
  // Makes a record alive. Requires: it is retired, or has just come from NewRecord.
  void Activate(Handle handle);
  Handle NewRecord(EntityId id);
  void AddRecentSpawn(Handle handle);
  // Vacates the retired records that are past the limits. Call it at the end of each frame.
  void EvictRetired();
  // Retires every entity, as is needed before a keyframe.
  void RetireAll();

  std::vector<Record> records;
  std::vector<Handle> hot;  // The records that changed lately, in the order they began to.
  std::vector<Handle> recent_spawns;  // The latest first.
  std::deque<Handle> retired;  // The oldest first. Until EvictRetired, some may be alive again.
  std::vector<Handle> vacant;
  size_t living = 0;
  size_t living_bytes = 0;
  size_t retired_bytes = 0;
  bool any_reactivated = false;  // Whether `retired` may list a record that is alive.

  Dictionary dictionary;
  uint64_t frames = 0;
  uint64_t tick_gap = 1;         // The ticks from the last frame to this one.
  int32_t gap_ratio = kSameGap;  // This gap divided by the last, in 256ths.
  // By a hash of a field and a level, the word that last followed that level.
  std::vector<uint64_t> successors = std::vector<uint64_t>(1 << kSuccessorBits);
  size_t changes = 0;  // Counts the values encoded. The caller may reset it.
  EntityId last_new_id = 0;
  Handle last_spawned = 0;
  bool had_events = false;
};

}  // namespace reel::codec
