#include "storage/match/rewrite_entries.h"

#include <algorithm>

#include "storage/db/directory.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/catalog_entry.h"

namespace reel {

absl::Status RewriteEntries(Database& database, internal::Totals& totals,
                            const EntryChange& change) {
  Batch batch;
  for (const std::string_view queue :
       {keys::kLive, keys::kExpirable, keys::kLinks, keys::kOutdated, keys::kUnarchived}) {
    batch.DeleteRange(queue, keys::PrefixEnd(queue));
  }
  totals.clear_stored_bytes();
  totals.clear_expirable_bytes();

  const auto rewrite = [&](const std::string& id, internal::StoredMatch& entry) {
    REEL_RETURN_IF_ERROR(change(id, entry, batch));
    batch.Put(keys::Match(id), entry.SerializeAsString());
    for (const std::string& key : {StateQueueKey(id, entry), ArchiveQueueKey(id, entry)}) {
      if (!key.empty()) batch.Put(key, id);
    }
    totals.set_stored_bytes(totals.stored_bytes() + entry.stored_bytes());
    totals.set_expirable_bytes(totals.expirable_bytes() + ExpirableBytes(entry));
    totals.set_last_serial(std::max(totals.last_serial(), entry.serial()));
    return database.Write(batch);
  };
  absl::Status status;
  REEL_RETURN_IF_ERROR(ScanMessages<internal::StoredMatch>(
      database, keys::kMatches, "", [&](std::string_view id, internal::StoredMatch& entry) {
        status = rewrite(std::string(id), entry);
        return status.ok();
      }));
  REEL_RETURN_IF_ERROR(status);

  totals.set_format(kStoreFormat);
  batch.Put(keys::kTotals, totals.SerializeAsString());
  REEL_RETURN_IF_ERROR(database.Write(batch));
  return database.Flush();
}

}  // namespace reel
