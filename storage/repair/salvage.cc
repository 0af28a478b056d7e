#include "storage/repair/salvage.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/ledger.h"
#include "core/model/wire.h"
#include "core/port/wall_clock.h"
#include "reel/limits.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/rewrite_entries.h"
#include "storage/match/store.h"
#include "storage/repair/damaged_db.h"

namespace reel {
namespace {

// Records on their way into the new store. Those that it refuses are the ones that damage has
// orphaned.
class Replay {
 public:
  explicit Replay(Store& store) : store_(store) {}

  internal::Record& Add(const internal::Record& like) {
    constexpr int kRecordsToACommit = 128;
    if (commit_.records_size() == kRecordsToACommit) Flush().IgnoreError();
    internal::Record& record = *commit_.add_records() = like;
    record.set_late(true);
    return record;
  }

  // The next match that is made gets this serial.
  void UseSerial(uint64_t serial) {
    Flush().IgnoreError();
    store_.SkipSerials(serial - 1);
  }

  // Gives the first failure since the start.
  absl::Status Flush() {
    status_.Update(store_.Apply(std::exchange(commit_, {})).status());
    status_.Update(store_.Tidy());
    return status_;
  }

 private:
  Store& store_;
  internal::Commit commit_;
  absl::Status status_;
};

// One match's data, as records. Its entry is empty if that is lost.
class MatchSalvage {
 public:
  MatchSalvage(DamagedDb& damaged, Replay& replay, const std::string& id, uint64_t serial,
               const internal::StoredMatch& entry)
      : damaged_(damaged), replay_(replay), data_(keys::Data(serial)), entry_(entry) {
    blank_.set_match(id);
    const int64_t second = std::max(entry.closed_second(), entry.changed_second());
    blank_.set_received_ms(second > 0 ? 1000 * second + 999 : UnixMilliseconds());
  }

  absl::Status Run() {
    REEL_RETURN_IF_ERROR(Survey());
    std::vector<std::pair<Tick, WriterId>> order;
    order.reserve(writers_.size());
    for (const auto& [writer, share] : writers_) order.emplace_back(share.first_tick, writer);
    std::ranges::sort(order);
    for (const auto& [first_tick, writer] : order) {
      blank_.set_writer(writer);
      internal::Record::Claim& claim = *replay_.Add(blank_).mutable_claim();
      claim.set_packed_header(damaged_.Get(keys::Header(data_)));
      claim.set_first_tick(first_tick);
      claim.set_cuts_kill_cams(entry_.cuts_kill_cams());
      SendRuns(writers_[writer]);
    }
    REEL_RETURN_IF_ERROR(SendClips());
    Finish();
    return absl::OkStatus();
  }

 private:
  using Number = std::pair<TrackId, uint64_t>;

  struct Share {
    Tick first_tick = kMaxTick;
    std::map<Number, std::string> keys;  // Of its runs, by their first chunk.
  };

  absl::Status Survey() {
    if (entry_.serial() != 0) writers_[entry_.writer()].first_tick = entry_.writers_first_tick();
    for (const auto& former : entry_.former_writers())
      writers_[former.writer()].first_tick = former.first_tick();
    for (const std::string& prefix : {keys::Baselines(data_), keys::Windows(data_)}) {
      REEL_RETURN_IF_ERROR(
          damaged_.Scan(prefix, "", [&](std::string_view key, std::string_view value) {
            if (v1::Run run; ParseQuietly(value, run)) {
              Share& share = writers_[run.writer()];
              share.first_tick = std::min(share.first_tick, run.window());
              share.keys[{run.track(), run.first_number()}] = prefix + std::string(key);
            }
            return true;
          }));
    }
    return absl::OkStatus();
  }

  void SendRuns(const Share& share) {
    std::map<Number, uint32_t> parts;  // That have been found, of each baseline.
    std::set<Number> whole;
    for (const auto& [number, key] : share.keys) {
      v1::Run run;
      if (!ParseQuietly(damaged_.Get(key), run)) continue;
      const Number first(run.track(), run.first_number() - run.parts_before());
      if (run.is_baseline() && parts[first]++ == run.parts_before() && run.parts_after() == 0)
        whole.insert(first);
      if (!run.has_baseline() || whole.contains({run.track(), run.baseline()}))
        *replay_.Add(blank_).mutable_chunks() = std::move(run);
    }
  }

  absl::Status SendClips() {
    absl::Status status;
    const auto send = [&](std::string_view /*name*/, std::string_view value) {
      internal::StoredClip stored;
      if (!ParseQuietly(value, stored)) return true;
      internal::Record record = blank_;
      record.set_writer(stored.writer());
      if (stored.has_own()) {
        record.mutable_clip_chunks()->set_clip(stored.own());
        status = damaged_.Scan(
            keys::ClipData(data_, stored.writer(), stored.own()), "",
            [&](std::string_view /*key*/, std::string_view run) {
              ParseQuietly(run, *replay_.Add(record).mutable_clip_chunks()->mutable_chunks());
              return true;
            });
        record.mutable_share()->set_own(stored.own());
      }
      *record.mutable_share()->mutable_clip() = stored.clip();
      replay_.Add(record);
      return status.ok();
    };
    REEL_RETURN_IF_ERROR(damaged_.Scan(keys::Clips(data_), "", send));
    return status;
  }

  void Finish() {
    const v1::Summary& summary = entry_.ledger().summary();
    if (summary.state() == v1::Summary::STATE_COMPLETE) {
      v1::Record::End& end = *replay_.Add(blank_).mutable_end();
      if (const std::optional<Tick> last = LastTick(FromWire({}, summary)))
        end.set_last_tick(*last);
      *end.mutable_tags() = summary.tags();
    }
    for (const v1::TickRange& clip : summary.pinned_clips())
      *replay_.Add(blank_).mutable_pin()->mutable_ticks() = clip;
    if (entry_.trimmed() && entry_.only_pins()) replay_.Add(blank_).mutable_expire();
    if (summary.pinned()) replay_.Add(blank_).mutable_pin();
    if (summary.is_public()) replay_.Add(blank_).mutable_publish()->set_is_public(true);
  }

  DamagedDb& damaged_;
  Replay& replay_;
  const std::string data_;
  const internal::StoredMatch& entry_;
  internal::Record blank_;
  std::map<WriterId, Share> writers_;
};

// An archived match's chunks are not here to be replayed, so its keys are taken as they are.
struct ArchivedSalvage {
  absl::Status Read(DamagedDb& damaged, uint64_t serial) {
    return damaged.Scan(keys::Data(serial), "", [&](std::string_view key, std::string_view value) {
      v1::Run run;
      if (key.starts_with(keys::Windows("")) && ParseQuietly(value, run)) {
        found = found || IsStub(run);
        if (CountsAsWindow(run)) ++windows;
      }
      internal::Pair& pair = *card.add_pairs();
      pair.set_key(key.data(), key.size());
      pair.set_value(value.data(), value.size());
      return true;
    });
  }

  bool found = false;
  uint64_t windows = 0;
  internal::Card card;
};

void CopyIdentity(const internal::StoredMatch& old, internal::StoredMatch& entry) {
  entry.set_edition(old.edition());
  entry.set_chunks_edition(old.chunks_edition());
  entry.set_bucket_edition(old.bucket_edition());
  entry.set_first_edition(old.first_edition());
  entry.set_created_ms(old.created_ms());
  entry.set_heard_ms(old.heard_ms());
  entry.set_last_log_entry(old.last_log_entry());
  entry.set_lost_data(old.lost_data() ||
                      entry.ledger().summary().bytes() < old.ledger().summary().bytes());
}

class StoreSalvage {
 public:
  StoreSalvage(std::shared_ptr<const Database> database, const std::filesystem::path& directory,
               Salvaged& result)
      : damaged_(std::move(database)), directory_(directory), result_(result) {}

  // Reads every key, and notes what is wrong.
  absl::Status Check() {
    for (char letter = 'A'; letter < keys::kData.front(); ++letter)
      REEL_RETURN_IF_ERROR(
          damaged_.Scan({&letter, 1}, "", [](auto /*key*/, auto /*value*/) { return true; }));
    REEL_RETURN_IF_ERROR(FindMatches());
    if (!damaged_.damage().ok()) result_.damage.push_back(Message(damaged_.damage()));

    uint64_t next = keys::Number(damaged_.Get(keys::kJournalStart));
    uint64_t lost = 0;
    REEL_RETURN_IF_ERROR(VisitJournal([&](const internal::Record& /*record*/, uint64_t position) {
      lost += position - std::min(position, std::exchange(next, position + 1));
    }));
    lost += std::max(next, Journal::Reached(directory_)) - next;
    if (lost > 0) result_.damage.push_back(fmt::format("its journal has lost {} records", lost));

    // A bad block that has been emptied leaves nothing else to show for an entry that was in it.
    for (const auto& [serial, id] : ids_) {
      if (damaged_.Get(keys::Match(id)).empty())
        result_.damage.push_back(fmt::format("match {} has lost its entry", Quoted(id)));
    }
    return absl::OkStatus();
  }

  // Comes after Check.
  absl::Status Rebuild(const std::filesystem::path& into) {
    REEL_RETURN_IF_ERROR(ReplayMatches(into));
    REEL_RETURN_IF_ERROR(CopyIdentities(into));
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Store> store, Store::Open(into));
    Replay replay(*store);
    REEL_RETURN_IF_ERROR(VisitJournal([&](const internal::Record& record, uint64_t position) {
      if (position >= EntryOf(record.match()).applied()) replay.Add(record);
    }));
    REEL_RETURN_IF_ERROR(replay.Flush());
    return Report(*store);
  }

 private:
  // Reads all the matches' data, and finds them by it, since an entry may be lost.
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
    return damaged_.Scan(keys::kJournal, "", [&](std::string_view key, std::string_view value) {
      internal::Commit commit;
      if (!ParseQuietly(value, commit)) return true;
      for (uint64_t position = keys::Number(key); const internal::Record& record : commit.records())
        visit(record, position++);
      return true;
    });
  }

  // What the bucket and a shard's other holders know the store by: its place in the log, its
  // matches' editions, and the ids that have been deleted. With those, it can go on where it was.
  absl::Status CopyIdentities(const std::filesystem::path& into) {
    REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Database> database, Database::Open(into, {}));
    Batch tombstones;
    REEL_RETURN_IF_ERROR(VisitEntries([&](const std::string& id, internal::StoredMatch entry) {
      entry.clear_applied();
      if (entry.deleted()) tombstones.Put(keys::Match(id), entry.SerializeAsString());
    }));
    REEL_RETURN_IF_ERROR(database->Write(tombstones));

    internal::Totals totals;
    if (!ParseQuietly(damaged_.Get(keys::kTotals), totals)) totals.Clear();
    const auto copy = [&](const std::string& id, internal::StoredMatch& entry, Batch& /*batch*/) {
      const internal::StoredMatch old = EntryOf(id);
      if (old.serial() != 0) CopyIdentity(old, entry);
      return absl::OkStatus();
    };
    return RewriteEntries(*database, totals, copy);
  }

  // The oldest goes first.
  absl::Status ReplayMatches(const std::filesystem::path& into) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Store> store, Store::Open(into));
    Replay replay(*store);
    for (const auto& [serial, id] : ids_) {
      const internal::StoredMatch entry = EntryOf(id);
      if (entry.deleted() || (entry.serial() != 0 && entry.serial() != serial)) continue;
      replay.UseSerial(serial);
      ArchivedSalvage archived;
      if (entry.has_file() || entry.serial() == 0)
        REEL_RETURN_IF_ERROR(archived.Read(damaged_, serial));
      if (entry.has_file() && archived.windows == entry.ledger().summary().windows()) {
        internal::Record record;
        record.set_match(id);
        *archived.card.mutable_entry() = entry;
        *replay.Add(record).mutable_adopt() = std::move(archived.card);
        continue;
      }
      if (entry.has_file() || archived.found) {
        result_.damage.push_back(
            fmt::format("match {} is in the archive, from which \"reel reindex\" can bring it back",
                        Quoted(id)));
        continue;
      }
      if (entry.serial() == 0)
        result_.damage.push_back(
            fmt::format("match {} has lost its pins, and whether it ended", Quoted(id)));
      REEL_RETURN_IF_ERROR(MatchSalvage(damaged_, replay, id, serial, entry).Run());
    }
    return replay.Flush();
  }

  absl::Status Report(const Store& store) {
    REEL_RETURN_IF_ERROR(
        VisitEntries([&](const std::string& id, const internal::StoredMatch& entry) {
          if (entry.deleted() || entry.has_file()) return;
          const absl::StatusOr<std::unique_ptr<StoredView>> view = store.View(id);
          if (!view.ok() ||
              (*view)->entry().ledger().summary().bytes() < entry.ledger().summary().bytes())
            result_.damage.push_back(fmt::format(
                "match {} has lost {}", Quoted(id),
                view.ok() ? "some of its ticks" : "its header, and with it everything"));
        }));
    return store.Browse("", "", [&](std::string_view /*from*/, const v1::Header& /*listing*/) {
      ++result_.matches;
      return true;
    });
  }

  DamagedDb damaged_;
  const std::filesystem::path directory_;
  Salvaged& result_;
  std::map<uint64_t, std::string> ids_;  // By serial, as Check found them.
};

}  // namespace

absl::StatusOr<Salvaged> Salvage(const std::filesystem::path& directory) {
  Draft draft(directory);
  absl::Status damage;
  REEL_ASSIGN_OR_RETURN(std::shared_ptr<Database> database,
                        Database::OpenDamaged(directory, draft.path() / "repaired", damage));
  Salvaged result;
  if (!damage.ok()) result.damage.push_back(Message(damage));
  std::optional<StoreSalvage> salvage(std::in_place, std::move(database), directory, result);
  REEL_RETURN_IF_ERROR(salvage->Check());
  if (result.damage.empty()) return result;
  REEL_RETURN_IF_ERROR(salvage->Rebuild(draft.path()));
  REEL_ASSIGN_OR_RETURN(result.damaged_store, draft.Replace());
  salvage.reset();
  std::error_code ignored;
  remove_all(result.damaged_store / "repaired", ignored);
  return result;
}

}  // namespace reel
