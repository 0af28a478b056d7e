// The world as the codec remembers it, which is the same at both ends after every frame.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "core/codec/window/texts.h"
#include "reel/limits.h"
#include "reel/match.h"
#include "reel/schema.h"

namespace reel::codec {

// Every field of a schema in one numbering, in the schema's order.
class Layout {
 public:
  struct Field {
    FieldId id;
    FieldType type;
    bool list;
    bool text;

    bool blob() const { return list || text; }
  };

  explicit Layout(Schema schema);

  const Schema& schema() const { return schema_; }
  const std::vector<Field>& fields() const { return fields_; }
  size_t components() const { return firsts_.size() - 1; }
  uint32_t first(ComponentId id) const { return firsts_[id]; }
  uint32_t count(ComponentId id) const { return firsts_[id + 1] - firsts_[id]; }

 private:
  Schema schema_;
  std::vector<Field> fields_;
  std::vector<uint32_t> firsts_;
};

// One value and its recent past: a field of an entity, or an element of a list.
struct Slot {
  uint64_t word = 0;  // For a string or a list, its place in Record::blobs.
  uint64_t previous = 0;
  uint16_t field = 0;
  uint8_t history = 0;  // A bit for each of its entity's last changes: was this slot among them?
  uint8_t mode = 0;     // How its last change was predicted,
  uint8_t width = 0;    // and how many bits that missed by.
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
  EntityId last_new_id = 0;
  Handle last_spawned = 0;
  bool had_events = false;
};

}  // namespace reel::codec
