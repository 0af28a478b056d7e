// Writes the indexes of a match's events and roster. Each item has a primary key, which sorts by
// tick. An event also has a secondary key for each of its topics, and a change to the roster has
// one under its player.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/model/notes.h"
#include "storage/db/database.h"
#include "storage/db/index_cache.h"
#include "storage/db/keys.h"

namespace reel {

// Writing the same thing twice does no harm.
class IndexWriter {
 public:
  // `cache` is that of the match, if it is hot.
  IndexWriter(Batch& batch, uint64_t serial, IndexCache* cache = nullptr)
      : batch_(batch), cache_(cache), data_(keys::Data(serial)) {}

  void Write(const Envelope& envelope, const Notes& notes);
  // Records that everyone has left, because a new writer starts on this tick.
  void WriteEmptyRoster(Tick tick);
  // Takes any key of the match's data, without its prefix. If that is the primary key of an event
  // or of a change to the roster, this writes its secondary keys, which cards and older formats
  // lack.
  void WriteSecondaryKeys(std::string_view key, std::string_view value);

  uint64_t bytes() const { return bytes_; }  // How much it has added to the match's data.

 private:
  // `suffix` is the part that an item's keys share: its tick, track, chunk and position.
  void IndexByTopic(std::string_view suffix, const Event& event, std::string_view value);
  void IndexByPlayer(std::string_view suffix, std::string_view player, std::string_view value);
  void Put(std::string prefix, std::string_view suffix, std::string_view value);

  Batch& batch_;
  IndexCache* const cache_;
  const std::string data_;
  uint64_t bytes_ = 0;
};

// Whether a key of a match's data, without its prefix, is one that WriteSecondaryKeys makes.
inline bool IsSecondaryIndexKey(std::string_view key) {
  return key.starts_with(keys::Topics("")) || key.starts_with(keys::Players(""));
}

}  // namespace reel
