#include "storage/repair/salvage.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/levels.h"
#include "core/model/wire.h"
#include "storage/db/journal_segments.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/levels.h"
#include "storage/match/rewrite_entries.h"
#include "storage/match/store.h"
#include "storage/repair/damaged_db.h"
#include "storage/repair/record_batcher.h"
#include "storage/repair/salvage_match.h"
#include "storage/repair/staging_directory.h"

namespace reel {
namespace {

// An archived match's chunks are not here to be replayed, so its keys are copied as they are, into
// a card that the new store adopts.
struct CopiedKeys {
  internal::Card card;
  bool has_stubs = false;
  uint64_t windows = 0;
};

absl::StatusOr<CopiedKeys> CopyMatchKeys(DamagedDb& damaged, uint64_t serial) {
  CopiedKeys copied;
  const auto copy = [&](std::string_view key, std::string_view value) {
    v1::Run run;
    if (key.starts_with(keys::Windows("")) && ParseQuietly(value, run)) {
      if (IsStub(run)) copied.has_stubs = true;
      if (CountsAsWindow(run)) ++copied.windows;
    }
    internal::Pair& pair = *copied.card.add_pairs();
    pair.set_key(key.data(), key.size());
    pair.set_value(value.data(), value.size());
    return true;
  };
  REEL_RETURN_IF_ERROR(damaged.Scan(keys::Data(serial), "", copy));
  return copied;
}

void CopyIdentity(const internal::StoredMatch& old, internal::StoredMatch& entry) {
  entry.set_edition(old.edition());
  entry.set_chunks_edition(old.chunks_edition());
  entry.set_bucket_edition(old.bucket_edition());
  entry.set_first_edition(old.first_edition());
  entry.set_created_ms(old.created_ms());
  entry.set_heard_ms(old.heard_ms());
  entry.set_last_log_entry(old.last_log_entry());
  entry.set_replaced(old.replaced());
  entry.set_lost_data(old.lost_data() ||
                      entry.ledger().summary().bytes() < old.ledger().summary().bytes());
}

class StoreSalvage {
 public:
  StoreSalvage(std::shared_ptr<const Database> database, const std::filesystem::path& directory,
               SalvageResult& result)
      : damaged_(std::move(database)), directory_(directory), result_(result) {}

  // Reads every key, and adds what is wrong to the result.
  absl::Status Check() {
    const auto skip = [](auto /*key*/, auto /*value*/) { return true; };
    for (char letter = 'A'; letter < keys::kData.front(); ++letter) {
      REEL_RETURN_IF_ERROR(damaged_.Scan({&letter, 1}, "", skip));
    }
    REEL_RETURN_IF_ERROR(FindMatches());
    if (!damaged_.damage().ok()) result_.damage.push_back(Message(damaged_.damage()));

    REEL_ASSIGN_OR_RETURN(const uint64_t lost, CountLostRecords());
    if (lost > 0) result_.damage.push_back(fmt::format("its journal has lost {} records", lost));

    // A bad block that has been emptied leaves nothing else to show for an entry that was in it.
    for (const auto& [serial, id] : ids_) {
      if (damaged_.Get(keys::Match(id)).empty()) {
        result_.damage.push_back(fmt::format("match {} has lost its entry", Quoted(id)));
      }
    }
    return absl::OkStatus();
  }

  // Builds a new store in `into`. Requires: Check has succeeded.
  absl::Status Rebuild(const std::filesystem::path& into) {
    REEL_RETURN_IF_ERROR(ReplayMatches(into));
    REEL_RETURN_IF_ERROR(CopyIdentities(into));
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Store> store, Store::Open(into));
    RecordBatcher batcher(*store);
    REEL_RETURN_IF_ERROR(VisitJournal([&](const internal::Record& record, uint64_t position) {
      if (position >= EntryOf(record.match()).applied()) batcher.Add(record);
    }));
    REEL_RETURN_IF_ERROR(batcher.Flush());
    return Report(*store);
  }

 private:
  absl::StatusOr<uint64_t> CountLostRecords() {
    uint64_t next = keys::Number(damaged_.Get(keys::kJournalStart));
    uint64_t lost = 0;
    REEL_RETURN_IF_ERROR(VisitJournal([&](const internal::Record& /*record*/, uint64_t position) {
      if (position > next) lost += position - next;
      next = position + 1;
    }));
    const uint64_t reached = std::max(OldTotals().applied(), Journal::Reached(directory_));
    if (reached > next) lost += reached - next;
    return lost;
  }

  // Finds the matches by their data, since their entries may be lost. This reads all of it.
  absl::Status FindMatches() {
    std::set<uint64_t> serials;
    REEL_RETURN_IF_ERROR(
        damaged_.Scan(keys::kData, "", [&](std::string_view key, std::string_view /*value*/) {
          serials.insert(~keys::Number(key));
          return true;
        }));
    for (const uint64_t serial : serials) {
      const absl::StatusOr<MatchHeader> header =
          UnpackHeader(damaged_.Get(keys::Header(keys::Data(serial))));
      if (header.ok()) ids_.emplace(serial, header->id);
    }
    return absl::OkStatus();
  }

  internal::Totals OldTotals() const {
    internal::Totals totals;
    return ParseQuietly(damaged_.Get(keys::kTotals), totals) ? totals : internal::Totals();
  }

  internal::StoredMatch EntryOf(const std::string& id) const {
    internal::StoredMatch entry;
    return ParseQuietly(damaged_.Get(keys::Match(id)), entry) ? entry : internal::StoredMatch();
  }

  absl::Status VisitEntries(
      const std::function<void(const std::string& id, const internal::StoredMatch&)>& visit) {
    return damaged_.Scan(keys::kMatches, "", [&](std::string_view id, std::string_view value) {
      if (internal::StoredMatch entry; ParseQuietly(value, entry)) visit(std::string(id), entry);
      return true;
    });
  }

  absl::Status VisitJournal(
      const std::function<void(const internal::Record&, uint64_t position)>& visit) {
    const uint64_t start = keys::Number(damaged_.Get(keys::kJournalStart));
    const auto visit_commit = [&](uint64_t first, std::string_view bytes) {
      internal::Commit commit;
      if (first < start || !ParseQuietly(bytes, commit)) return absl::OkStatus();
      for (int i = 0; i < commit.records_size(); ++i) visit(commit.records(i), first + i);
      return absl::OkStatus();
    };
    REEL_RETURN_IF_ERROR(damaged_.Scan(keys::kJournal, "", [&](auto key, std::string_view bytes) {
      return visit_commit(keys::Number(key), bytes).ok();
    }));
    return VisitCommits(directory_, visit_commit);
  }

  // Copies what the bucket and the shard's other nodes know the store by: its place in the log, its
  // matches' editions, and the ids that have been deleted. It can then go on from where it was.
  absl::Status CopyIdentities(const std::filesystem::path& into) {
    REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Database> database, Database::Open(into, {}));
    Batch tombstones;
    REEL_RETURN_IF_ERROR(VisitEntries([&](const std::string& id, internal::StoredMatch entry) {
      entry.clear_applied();
      if (entry.deleted()) tombstones.Put(keys::Match(id), entry.SerializeAsString());
    }));
    REEL_RETURN_IF_ERROR(database->Write(tombstones));
    REEL_RETURN_IF_ERROR(CopyStoreKeys(*database));

    internal::Totals totals = OldTotals();
    totals.clear_applied();  // The new journal has other positions.
    const auto copy = [&](const std::string& id, internal::StoredMatch& entry, Batch& /*batch*/) {
      const internal::StoredMatch old = EntryOf(id);
      if (old.serial() != 0) CopyIdentity(old, entry);
      return absl::OkStatus();
    };
    return RewriteEntries(*database, totals, copy);
  }

  // Copies the keys that are of no match. The old feed replaces the one that the replay has made.
  absl::Status CopyStoreKeys(Database& database) {
    Batch batch;
    batch.DeleteRange(keys::kChanges, keys::PrefixEnd(keys::kChanges));
    for (const std::string_view prefix :
         {keys::kChanges, keys::kErasures, keys::kWebhooks, keys::kLastBackup}) {
      const auto copy = [&](std::string_view key, std::string_view value) {
        batch.Put(std::string(prefix).append(key), std::string(value));
        return true;
      };
      REEL_RETURN_IF_ERROR(damaged_.Scan(prefix, "", copy));
    }
    REEL_RETURN_IF_ERROR(database.Write(batch));
    return CopyLevels(database);
  }

  // A level's file has all that its other keys say. Each is archived again, in case it never was.
  absl::Status CopyLevels(Database& database) {
    absl::Status written;
    const auto copy = [&](std::string_view /*id*/, std::string_view bytes) {
      internal::LevelChange change;
      change.set_kind(internal::LevelChange::KIND_REPLACE);
      if (!ParseQuietly(bytes, *change.mutable_level())) return true;
      Batch batch;
      written = ApplyLevelChange(database, change, batch);
      written.Update(database.Write(batch));
      return written.ok();
    };
    REEL_RETURN_IF_ERROR(damaged_.Scan(keys::kLevelFiles, "", copy));
    REEL_RETURN_IF_ERROR(written);

    const auto report_if_lost = [&](std::string_view /*id*/, std::string_view bytes) {
      v1::LevelInfo info;
      if (ParseQuietly(bytes, info) && !FindLevel(database, info.id()).value_or(std::nullopt)) {
        result_.damage.push_back(fmt::format("the level of {} is lost", Describe(info.id())));
      }
      return true;
    };
    return damaged_.Scan(keys::kLevels, "", report_if_lost);
  }

  // Replays the matches in order of serial, which is oldest first.
  absl::Status ReplayMatches(const std::filesystem::path& into) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Store> store, Store::Open(into));
    RecordBatcher batcher(*store);
    for (const auto& [serial, id] : ids_) REEL_RETURN_IF_ERROR(ReplayMatch(serial, id, batcher));
    return batcher.Flush();
  }

  absl::Status ReplayMatch(uint64_t serial, const std::string& id, RecordBatcher& batcher) {
    const internal::StoredMatch entry = EntryOf(id);
    const bool has_entry = entry.serial() != 0;
    if (entry.deleted() || (has_entry && entry.serial() != serial)) return absl::OkStatus();
    batcher.SetNextSerial(serial);

    // Without its entry, only a match's keys show whether it has been archived.
    if (entry.has_file() || !has_entry) {
      REEL_ASSIGN_OR_RETURN(CopiedKeys copied, CopyMatchKeys(damaged_, serial));
      if (entry.has_file() && copied.windows == entry.ledger().summary().windows()) {
        internal::Record record;
        record.set_match(id);
        *copied.card.mutable_entry() = entry;
        *batcher.Add(record).mutable_adopt() = std::move(copied.card);
        return absl::OkStatus();
      }
      if (entry.has_file() || copied.has_stubs) {
        result_.damage.push_back(
            fmt::format("match {} is in the archive, from which \"reel reindex\" can bring it back",
                        Quoted(id)));
        return absl::OkStatus();
      }
    }
    if (!has_entry) {
      result_.damage.push_back(
          fmt::format("match {} has lost its pins, and whether it ended", Quoted(id)));
    }
    return SalvageMatch(damaged_, id, serial, entry, batcher);
  }

  // Adds to the result the matches that are smaller in the new store, and counts those that it has.
  absl::Status Report(const Store& store) {
    const auto compare = [&](const std::string& id, const internal::StoredMatch& old) {
      if (old.deleted() || old.has_file()) return;
      const absl::StatusOr<std::unique_ptr<StoredView>> view = store.View(id);
      if (!view.ok()) {
        result_.damage.push_back(
            fmt::format("match {} has lost its header, and with it everything", Quoted(id)));
      } else if ((*view)->entry().ledger().summary().bytes() < old.ledger().summary().bytes()) {
        result_.damage.push_back(fmt::format("match {} has lost some of its ticks", Quoted(id)));
      }
    };
    REEL_RETURN_IF_ERROR(VisitEntries(compare));
    const auto count = [&](std::string_view /*serial*/, std::string_view /*listing*/) {
      ++result_.matches;
      return true;
    };
    return store.database().Scan(keys::kListings, count);
  }

  DamagedDb damaged_;
  const std::filesystem::path directory_;
  SalvageResult& result_;
  std::map<uint64_t, std::string> ids_;  // By serial, as Check found them.
};

}  // namespace

absl::StatusOr<SalvageResult> Salvage(const std::filesystem::path& directory) {
  StagingDirectory staging(directory);
  absl::Status damage;
  REEL_ASSIGN_OR_RETURN(std::shared_ptr<Database> database,
                        Database::OpenDamaged(directory, staging.path() / "repaired", damage));
  SalvageResult result;
  if (!damage.ok()) result.damage.push_back(Message(damage));
  std::optional<StoreSalvage> salvage(std::in_place, std::move(database), directory, result);
  REEL_RETURN_IF_ERROR(salvage->Check());
  if (result.damage.empty()) return result;
  REEL_RETURN_IF_ERROR(salvage->Rebuild(staging.path()));
  REEL_ASSIGN_OR_RETURN(result.damaged_store, staging.Replace());
  salvage.reset();  // Closes the old database, which may have files open in "repaired".
  std::error_code ignored;
  remove_all(result.damaged_store / "repaired", ignored);
  return result;
}

}  // namespace reel
