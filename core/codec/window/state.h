// The world as the codec remembers it, which is the same at both ends after every frame.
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
  uint64_t word = 0;  // For a string or a list, its place in Record::blobs.
  uint64_t previous = 0;
  int32_t level = 0;  // See FieldPlan::point.
  int32_t move = 0;   // Of the level, at its last change and the one before.
  int32_t move_before = 0;
  uint16_t field = 0;
  uint8_t history = 0;  // A bit for each of its entity's last five changes: was it among them?
  uint8_t mode = 0;     // How its last change was told.
  bool kept_mode = false;
  uint8_t lattice = 0;
  Misses misses;
};

struct Blob {
  std::string bytes;
  std::vector<Slot> elements;  // Of a list of numbers.
};

// An entity. One that has ended stays for a while as a ghost, to be a model for those to come.
struct Record {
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

  // Each takes the other record's values, which may be its own. Reshape takes those of the listed
  // components that it has, and starts the rest at zero.
  void CopyValues(const Record& other);
  void Reshape(const Layout& layout, const std::vector<ComponentId>& components,
               const Record& other);

  EntityId id = 0;
  bool vacant = true;  // Neither an entity nor a ghost.
  bool alive = false;
  uint8_t history = 0;    // A bit for each of the last frames: did it change? Hot unless 0.
  bool listed = false;    // Whether it is in State::hot.
  uint64_t coded_in = 0;  // The last frame to change, start or end it.
  size_t bytes = 0;       // As kMaxFrameBytes counts them.
  std::vector<Part> parts;
  std::vector<Slot> slots;
  std::vector<Blob> blobs;
  std::vector<uint16_t> hot;  // The slots whose history is not 0, in order.
};

// A record's place in State::records. Naming entities by these makes large ids cost nothing.
using Handle = uint32_t;

// In the course of a frame the world may hold some of what it was and some of what it will be.
inline constexpr size_t kMaxLivingBytes = 3 * kMaxFrameBytes;

struct State {
  // Ghosts past either limit give up their records, oldest first.
  static constexpr size_t kMaxGhosts = 1024;
  static constexpr size_t kMaxGhostBytes = 2 << 20;
  static constexpr size_t kRecentSpawns = 32;
  static constexpr int kSuccessorBits = 12;
  static constexpr int32_t kUnstretched = 256;

  void SetTickGap(uint64_t gap);

  void Bury(Handle handle);
  void Revive(Handle handle);
  Handle NewRecord(EntityId id);
  // Ends a frame: forgets the ghosts that are past the limits.
  void ForgetGhosts();
  // Makes a ghost of every entity, as it must be before a keyframe.
  void BuryAll();

  std::vector<Record> records;
  std::vector<Handle> hot;     // The records that changed lately, in the order they began to.
  std::vector<Handle> recent;  // The last records to spawn, the latest first.
  std::deque<Handle> ghosts;   // The oldest first. Until ForgetGhosts, some may have been revived.
  std::vector<Handle> vacant;
  size_t living = 0;
  size_t living_bytes = 0;
  size_t ghost_bytes = 0;
  bool revived = false;  // Whether `ghosts` has any that are no longer.

  Lexicon lexicon;
  uint64_t frames = 0;
  uint64_t tick_gap = 1;
  int32_t stretch = kUnstretched;  // This gap over the last, in 256ths.
  std::vector<uint64_t> successors = std::vector<uint64_t>(1 << kSuccessorBits);
  size_t changes = 0;  // A count of the values coded, for whoever cares to read and reset it.
  EntityId last_new_id = 0;
  Handle last_spawned = 0;
  bool had_events = false;
};

}  // namespace reel::codec
