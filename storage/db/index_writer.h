// Writes a match's events and roster under every key by which they are looked up.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/model/notes.h"
#include "storage/db/database.h"
#include "storage/db/keys.h"

namespace reel {

// Writing the same thing twice does no harm.
class NoteWriter {
 public:
  NoteWriter(Batch& batch, uint64_t serial)
      : batch_(batch), serial_(serial), data_(keys::Data(serial)) {}

  void Write(const Envelope& envelope, const Notes& notes);
  // Says that everyone has gone, since a new writer starts on this tick.
  void WriteEmptyRoster(Tick tick);
  // Is given any of the match's keys, less their prefix. If it holds an event or a change to the
  // roster, this writes the copies of it by topic or by player, which cards and older formats lack.
  void WriteCopies(std::string_view key, std::string_view value);
  // Lists the match among the player's.
  void WritePlayer(std::string_view player);

  uint64_t bytes() const { return bytes_; }  // That it has added to the match's data.

 private:
  // A place is what follows the kind in a note's key.
  void CopyEvent(std::string_view place, const Event& event, std::string_view value);
  void CopyChange(std::string_view place, std::string_view player, std::string_view value);
  void Put(std::string prefix, std::string_view place, std::string_view value);

  Batch& batch_;
  const uint64_t serial_;
  const std::string data_;
  uint64_t bytes_ = 0;
};

// Whether a key of a match's data, less its prefix, is one that WriteCopies makes.
inline bool IsCopy(std::string_view key) {
  return key.starts_with(keys::Topics("")) || key.starts_with(keys::Players(""));
}

}  // namespace reel
