#include "storage/match/catalog_entry.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/wire.h"
#include "reel/limits.h"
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

void SetPlayedTime(internal::StoredMatch& entry, int64_t start_ms) {
  v1::Summary& summary = *entry.mutable_ledger()->mutable_summary();
  if (summary.played_ms() > 0) return;
  const bool has_start = start_ms > 0 && start_ms <= kMaxTick;
  summary.set_played_ms(has_start ? start_ms : std::max<int64_t>(1, entry.created_ms()));
}

std::string StateQueueKey(const std::string& id, const internal::StoredMatch& entry) {
  if (IsLive(entry)) return keys::Live(id);
  if (IsLink(entry)) {
    const int64_t expires_second = entry.ledger().summary().link().expires_ms() / 1000 + 1;
    return keys::Join(keys::kLinks, expires_second, entry.serial());
  }
  if (entry.serial() == 0 || entry.ledger().summary().pinned() || entry.only_pins()) return "";
  return keys::Join(keys::kExpirable, entry.closed_second(), entry.serial());
}

std::string ArchiveQueueKey(const std::string& id, const internal::StoredMatch& entry) {
  if (IsLive(entry) || entry.bucket_edition() == entry.edition()) return "";
  // New chunks can wait in case more follow, but what has been deleted, trimmed or replaced must
  // leave the bucket at once.
  const bool has_shrunk = entry.replaced() || (entry.has_file() && entry.trimmed());
  const bool can_wait = NeedsFile(entry) && !has_shrunk;
  return keys::Join(can_wait ? keys::kUnarchived : keys::kOutdated, entry.edition() / 1000) + id;
}

uint64_t ExpirableBytes(const internal::StoredMatch& entry) {
  return StateQueueKey("", entry).starts_with(keys::kExpirable) ? entry.stored_bytes() : 0;
}

}  // namespace reel
