#include "storage/match/upgrade.h"

#include "core/base/status.h"
#include "storage/db/directory.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"
#include "storage/match/rewrite_entries.h"

namespace reel {

namespace {

// Format 3 indexes events by topic and the roster by player, and its entries list no players.
absl::Status AddSecondaryIndexes(Database& database, internal::Totals& totals) {
  const auto upgrade = [&](const std::string& /*id*/, internal::StoredMatch& entry, Batch& batch) {
    if (entry.serial() == 0) return absl::OkStatus();
    entry.mutable_ledger()->mutable_summary()->clear_players();
    entry.set_last_log_entry(totals.place().sequence());

    IndexWriter index(batch, entry.serial());
    const auto add_to_index = [&](std::string_view key, std::string_view value) {
      index.WriteSecondaryKeys(key, value);
      return key < keys::Clips("");
    };
    // One match's damage must not keep the rest from opening.
    return IgnoreDataLoss(database.Scan(keys::Data(entry.serial()), keys::Events(""),
                                        Direction::kForward, add_to_index));
  };
  return RewriteEntries(database, totals, upgrade);
}

}  // namespace

absl::Status UpgradeKeys(Database& database, internal::Totals& totals) {
  // Format 4 reads format 3's keys as they are, and Journal::Replay takes over its journal.
  if (totals.format() < 3) return AddSecondaryIndexes(database, totals);
  totals.set_format(kStoreFormat);
  Batch batch;
  batch.Put(keys::kTotals, totals.SerializeAsString());
  return database.Write(batch);
}

}  // namespace reel
