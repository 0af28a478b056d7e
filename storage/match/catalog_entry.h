// A match's entry is its row in the catalog: an internal::StoredMatch, under the match's id. It has
// the match's state, its writers, and its ledger (core/model/ledger.h). Two of its terms recur:
//
//   serial    the number that stands for the id in the keys of the match's data. It is 0 if the
//             match has been deleted, or has never existed.
//   edition   a version number, by which the archive tells whether it is up to date.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

#include "internal/store.pb.h"
#include "storage/db/catalog_index.h"
#include "storage/db/database.h"

namespace reel {

// Returns an empty entry if the match has never existed.
absl::StatusOr<internal::StoredMatch> LoadEntry(const Database& database, const std::string& id);

inline bool IsLive(const internal::StoredMatch& entry) {
  return entry.serial() != 0 && entry.ledger().summary().state() == v1::Summary::STATE_LIVE;
}

inline bool IsLink(const internal::StoredMatch& entry) {
  return entry.ledger().summary().has_link();
}

inline CatalogPlace CatalogPlaceOf(const internal::StoredMatch& entry) {
  return {entry.ledger().summary().played_ms(), entry.serial()};
}

// Gives the match its `played_ms`, unless it has one. `start_ms` is its header's.
void SetPlayedTime(internal::StoredMatch& entry, int64_t start_ms);

// Whether the match has no archived file, or has changed since that was made.
inline bool NeedsFile(const internal::StoredMatch& entry) {
  return entry.serial() != 0 &&
         (!entry.has_file() || entry.file().edition() != entry.chunks_edition());
}

// Whether an entry from the bucket is a later state of the match than the store's. It can be, once
// the store has been restored from a backup.
inline bool Supersedes(const internal::StoredMatch& archived, const internal::StoredMatch& stored) {
  const bool is_same_match =
      stored.serial() != 0 && archived.first_edition() == stored.first_edition();
  return is_same_match && (archived.edition() > stored.edition() ||
                           archived.chunks_edition() > stored.chunks_edition());
}

// The key that lists the match as live, as a link, or as one that retention may expire. It is
// empty for none of those.
std::string StateQueueKey(const std::string& id, const internal::StoredMatch& entry);

// The key that lists the match for the archiver. Empty if there is nothing for that to do.
std::string ArchiveQueueKey(const std::string& id, const internal::StoredMatch& entry);

// The match's size if retention may expire it, and otherwise 0.
uint64_t ExpirableBytes(const internal::StoredMatch& entry);

}  // namespace reel
