#include "storage/match/upgrade.h"

#include <functional>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "storage/db/catalog_index.h"
#include "storage/db/directory.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"
#include "storage/match/catalog_entry.h"
#include "storage/match/deletion.h"
#include "storage/match/rewrite_entries.h"

namespace reel {
namespace {

// Before format 5, this was the only index of matches: "p", a player's id, and a serial.
constexpr std::string_view kOldPlayerIndex = "p";

// Visits a match's header, events, roster and shared clips, and none of its chunks.
absl::Status ScanNotes(
    const Database& database, uint64_t serial,
    const std::function<void(std::string_view key, std::string_view value)>& visit) {
  const auto visit_key = [&](std::string_view key, std::string_view value) {
    visit(key, value);
    return key < keys::Moments("");
  };
  // One match's damage must not keep the rest from opening.
  return IgnoreDataLoss(
      database.Scan(keys::Data(serial), keys::Events(""), Direction::kForward, visit_key));
}

// Format 3 indexes events by topic and the roster by player, and its entries list no players.
absl::Status AddSecondaryIndexes(const Database& database, const internal::Totals& totals,
                                 internal::StoredMatch& entry, Batch& batch) {
  entry.mutable_ledger()->mutable_summary()->clear_players();
  entry.set_last_log_entry(totals.place().sequence());
  IndexWriter index(batch, entry.serial());
  return ScanNotes(database, entry.serial(),
                   std::bind_front(&IndexWriter::WriteSecondaryKeys, &index));
}

}  // namespace

absl::Status AddToCatalog(const Database& database, internal::StoredMatch& entry, Batch& batch) {
  v1::Header listing;
  const auto bytes = database.Get(keys::Listing(entry.serial())).value_or(std::nullopt);
  ParseQuietly(bytes.value_or(""), listing);
  SetPlayedTime(entry, listing.start_ms());

  CatalogWriter catalog(batch, CatalogPlaceOf(entry));
  catalog.Add(FromWire(listing));
  catalog.Add(entry.ledger().summary());
  return ScanNotes(database, entry.serial(),
                   std::bind_front(&CatalogWriter::AddStoredKey, &catalog));
}

// Format 4 changed no keys: Journal::Replay takes over the journal of an earlier one. Format 6
// only added those of levels.
absl::Status UpgradeKeys(Database& database, internal::Totals& totals) {
  if (totals.format() == 5) {
    totals.set_format(kStoreFormat);
    return absl::OkStatus();
  }
  Batch old_index;
  old_index.DeleteRange(kOldPlayerIndex, keys::PrefixEnd(kOldPlayerIndex));
  ScheduleCatalogCompaction(old_index);
  REEL_RETURN_IF_ERROR(database.Write(old_index));

  const auto upgrade = [&](const std::string& /*id*/, internal::StoredMatch& entry, Batch& batch) {
    if (entry.serial() == 0) return absl::OkStatus();
    if (totals.format() < 3) {
      REEL_RETURN_IF_ERROR(AddSecondaryIndexes(database, totals, entry, batch));
    }
    return AddToCatalog(database, entry, batch);
  };
  return RewriteEntries(database, totals, upgrade);
}

}  // namespace reel
