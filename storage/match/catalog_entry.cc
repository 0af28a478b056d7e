#include "storage/match/catalog_entry.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/wire.h"
#include "storage/db/keys.h"

namespace reel {

absl::StatusOr<internal::StoredMatch> LoadEntry(const Database& database, const std::string& id) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> bytes, database.Get(keys::Match(id)));
  internal::StoredMatch entry;
  if (bytes && !ParseQuietly(*bytes, entry)) {
    return DataLoss("the entry of match {} is damaged", Quoted(id));
  }
  return entry;
}

std::string StateQueueKey(const std::string& id, const internal::StoredMatch& entry) {
  if (IsLive(entry)) return keys::Live(id);
  if (entry.serial() == 0 || entry.ledger().summary().pinned() || entry.only_pins()) return "";
  return keys::Join(keys::kExpirable, entry.closed_second(), entry.serial());
}

std::string ArchiveQueueKey(const std::string& id, const internal::StoredMatch& entry) {
  if (IsLive(entry) || entry.bucket_edition() == entry.edition()) return "";
  // New chunks can wait in case more follow, but what has been deleted or trimmed must leave the
  // bucket at once.
  const bool can_wait = NeedsFile(entry) && !(entry.has_file() && entry.trimmed());
  return keys::Join(can_wait ? keys::kUnarchived : keys::kOutdated, entry.edition() / 1000) + id;
}

uint64_t ExpirableBytes(const internal::StoredMatch& entry) {
  return StateQueueKey("", entry).starts_with(keys::kExpirable) ? entry.stored_bytes() : 0;
}

}  // namespace reel
