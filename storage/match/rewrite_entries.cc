#include "storage/match/rewrite_entries.h"

#include <algorithm>

#include "storage/db/directory.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/hot_match.h"

namespace reel {

absl::Status RewriteEntries(Database& database, internal::Totals& totals,
                            const EntryChange& change) {
  Batch batch;
  for (const std::string_view queue :
       {keys::kLive, keys::kOldest, keys::kOutdated, keys::kUnarchived})
    batch.DeleteRange(queue, keys::Past(queue));
  totals.clear_stored_bytes();
  totals.clear_expirable_bytes();

  const auto rewrite = [&](const std::string& id, internal::StoredMatch& entry) {
    REEL_RETURN_IF_ERROR(change(id, entry, batch));
    batch.Put(keys::Match(id), entry.SerializeAsString());
    for (const std::string& key : {QueueKey(id, entry), BucketKey(id, entry)}) {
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

absl::Status UpgradeKeys(Database& database, internal::Totals& totals) {
  const auto upgrade = [&](const std::string& /*id*/, internal::StoredMatch& entry, Batch& batch) {
    if (entry.serial() == 0) return absl::OkStatus();
    entry.mutable_ledger()->mutable_summary()->clear_players();
    entry.set_last_log_entry(totals.place().sequence());

    NoteWriter notes(batch, entry.serial());
    const auto copy = [&](std::string_view key, std::string_view value) {
      notes.WriteCopies(key, value);
      return key < keys::Clips("");
    };
    const absl::Status copied =
        database.Scan(keys::Data(entry.serial()), keys::Events(""), Direction::kForward, copy);
    // One match's damage must not keep the rest from opening.
    return absl::IsDataLoss(copied) ? absl::OkStatus() : copied;
  };
  return RewriteEntries(database, totals, upgrade);
}

}  // namespace reel
