#include "storage/match/store.h"

#include <algorithm>
#include <array>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/wire.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"
#include "storage/match/apply_record.h"
#include "storage/match/compaction.h"
#include "storage/match/kill_cams.h"
#include "storage/match/store_records.h"
#include "storage/match/upgrade.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const std::filesystem::path& directory,
                                                   const StoreSettings& settings) {
  absl::StatusOr<std::shared_ptr<Database>> database = Database::Open(directory, settings.database);
  REEL_RETURN_IF_ERROR(AdviseRecovery(directory, database.status()));
  std::unique_ptr<Store> store(new Store(*std::move(database), directory, settings));
  REEL_RETURN_IF_ERROR(AdviseRecovery(directory, store->Recover(directory)));
  return store;
}

Store::Store(std::shared_ptr<Database> database, const std::filesystem::path& directory,
             const StoreSettings& settings)
    : database_(std::move(database)),
      max_hot_bytes_(settings.hot_bytes),
      archive_(settings.archive),
      journal_(database_, directory, settings.database) {}

absl::Status Store::Recover(const std::filesystem::path& directory) {
  REEL_RETURN_IF_ERROR(LoadTotals());
  REEL_ASSIGN_OR_RETURN(const std::vector<LostRange> lost_ranges, ReadLostRanges(directory));
  // If the totals were lost, a new match could be given the serial of another's data.
  if (OverlapsPrefix(lost_ranges, keys::kTotals)) SkipSerials(NewestSerial(*database_).value_or(0));
  REEL_RETURN_IF_ERROR(ReplayJournal(lost_ranges));
  segment_has_deleted_data_ = false;
  is_consistent_ = true;
  absl::Status cleared = Checkpoint();
  if (cleared.ok()) cleared = journal_.Clear();
  is_consistent_ = cleared.ok();
  REEL_RETURN_IF_ERROR(cleared);

  if (!lost_ranges.empty()) {
    DropHotMatches();
    REEL_ASSIGN_OR_RETURN(loss_report_, AccountForLostRanges(*database_, totals_, lost_ranges));
    ClearLostRanges(directory);
  }
  PublishTotals();
  return absl::OkStatus();
}

absl::Status Store::LoadTotals() {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> totals, database_->Get(keys::kTotals));
  if (!totals) {
    totals_.set_format(kStoreFormat);
    return absl::OkStatus();
  }
  if (!ParseQuietly(*totals, totals_)) return DataLoss("its totals are damaged");
  if (totals_.format() < kStoreFormat) return UpgradeKeys(*database_, totals_);
  return absl::OkStatus();
}

absl::Status Store::ReplayJournal(std::span<const LostRange> lost_ranges) {
  const auto apply = [&](const internal::Record& record, uint64_t position) {
    return ApplyAt(record, position).status();
  };
  return journal_.Replay(apply, totals_.applied(),
                         OverlapsPrefix(lost_ranges, keys::kJournalStart));
}

void Store::PublishTotals() {
  stored_bytes_ = totals_.stored_bytes();
  expirable_bytes_ = totals_.expirable_bytes();
}

void Store::DropHotMatches() {
  for (const auto& [id, open] : open_matches_) hot_->Erase(id);
  open_matches_.clear();
  hot_bytes_ = 0;
}

void Store::Close() {
  // If either step fails, the journal still has everything.
  const absl::Status checkpointed = Checkpoint();
  if (checkpointed.ok()) journal_.Clear().IgnoreError();
  is_consistent_ = false;
  database_->Close();
  DropHotMatches();
}

absl::Status Store::BeginWrite() {
  if (!is_consistent_) return Unavailable("the store must be opened again");
  is_consistent_ = false;
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Store::Outcome>> Store::Apply(const internal::Commit& commit) {
  std::vector<Outcome> outcomes;
  if (commit.records().empty()) return outcomes;
  REEL_RETURN_IF_ERROR(BeginWrite());
  uint64_t position = journal_.end();
  commit_start_ = position;
  REEL_RETURN_IF_ERROR(journal_.Append(commit));
  outcomes.reserve(commit.records_size());
  for (const internal::Record& record : commit.records()) {
    REEL_ASSIGN_OR_RETURN(Outcome outcome, ApplyAt(record, position));
    ++position;
    if (!outcome.verdict.ok() && !IsStoreRecord(record)) {
      outcome.verdict = At((record.has_withdraw() ? "link " : "match ") + Quoted(record.match()),
                           outcome.verdict);
    }
    outcomes.push_back(std::move(outcome));
  }
  is_consistent_ = true;
  return outcomes;
}

// A match is made hot for each record, and stays hot afterwards only if it is live.
absl::StatusOr<Store::Outcome> Store::ApplyAt(const internal::Record& record, uint64_t position) {
  if (record.has_place()) {
    AdvanceLogPlace(record.place());
    return Outcome();
  }
  if (record.received_ms() != 0) totals_.set_last_received_ms(record.received_ms());
  // The log may still have matches that have expired.
  if (record.has_erasure()) totals_.set_last_deleted_entry(totals_.place().sequence());
  if (IsStoreRecord(record)) {
    Batch batch;
    const absl::Status verdict = ApplyStoreRecord(*database_, record, batch);
    if (absl::IsUnavailable(verdict)) return verdict;
    REEL_RETURN_IF_ERROR(database_->Write(batch));
    return Outcome{verdict};
  }
  const std::string& id = record.match();
  auto found = open_matches_.find(id);
  if (found == open_matches_.end()) {
    absl::StatusOr<internal::StoredMatch> entry = LoadEntry(*database_, id);
    // A damaged entry costs only its own match's records.
    if (absl::IsDataLoss(entry.status())) return Outcome{entry.status()};
    REEL_RETURN_IF_ERROR(entry.status());
    auto match = std::make_shared<HotMatch>(id, *std::move(entry));
    found = open_matches_.emplace(id, OpenMatch{std::move(match)}).first;
    hot_->Insert(id, found->second.match);
  }
  absl::StatusOr<Outcome> outcome = ApplyToMatch(record, position, found->second);
  if (outcome.ok() && !outcome->live) {
    hot_bytes_ -= found->second.match->memory_bytes();
    hot_->Erase(id);
    open_matches_.erase(found);
  }
  return outcome;
}

// Records how far the store has followed its cluster's log.
void Store::AdvanceLogPlace(const internal::LogPlace& place) {
  if (place.log() != totals_.place().log()) totals_.clear_last_deleted_entry();
  *totals_.mutable_place() = place;
  uint64_t& highest_number = (*totals_.mutable_numbers())[place.node()];
  highest_number = std::max(highest_number, place.number());
  log_place_changed_ = true;
}

absl::StatusOr<Store::Outcome> Store::ApplyToMatch(const internal::Record& record,
                                                   uint64_t position, OpenMatch& open) {
  HotMatch& match = *open.match;
  const MutexLock lock(match.mutex());
  internal::StoredMatch& entry = match.entry();
  // Replaying the journal meets records whose effect had already been sealed.
  if (position < entry.applied()) return Outcome{.live = match.live()};

  Batch batch;
  if (MustSealBefore(record, open)) REEL_RETURN_IF_ERROR(Seal(open, batch));

  const bool existed = match.exists();
  const bool was_live = match.live();
  const int gaps_before = entry.ledger().summary().gaps_size();
  const size_t memory_before = match.memory_bytes();
  const uint64_t change_before = totals_.last_change();
  entry.set_applied(position + 1);
  Outcome outcome{ApplyRecord({*database_, batch, totals_, match}, record)};
  if (absl::IsUnavailable(outcome.verdict)) return outcome.verdict;
  if (entry.deleted() || entry.replaced() || record.has_expire()) segment_has_deleted_data_ = true;
  if (!existed && !match.exists() && !outcome.verdict.ok()) return outcome;
  entry.set_applied(position + 1);  // Again, since creating or deleting a match clears its entry.
  hot_bytes_ += match.memory_bytes() - memory_before;

  const v1::Summary& summary = entry.ledger().summary();
  outcome.live = match.live();
  outcome.adds_to_feed = totals_.last_change() != change_before;
  if (summary.has_ticks()) outcome.last_tick = summary.ticks().to();
  if (!record.has_expire() && !record.has_adopt()) {
    outcome.new_gaps = std::max(0, summary.gaps_size() - gaps_before);
  }
  if (!open.first_unsealed) {
    open.first_unsealed = commit_start_;
    open.first_unsealed_ms = record.received_ms();
  }
  if (MustSealAfter(record, match, was_live)) {
    REEL_RETURN_IF_ERROR(Seal(open, batch));
  } else {
    REEL_RETURN_IF_ERROR(database_->Write(batch));
  }
  WarmIfThereIsRoom(match);
  return outcome;
}

void Store::WarmIfThereIsRoom(HotMatch& match) {
  if (match.is_warm() || !match.live() || hot_bytes_ > max_hot_bytes_ / 8 * 7) return;
  const size_t memory_before = match.memory_bytes();
  match.Warm(*database_);
  hot_bytes_ += match.memory_bytes() - memory_before;
}

absl::Status Store::DropKillCams(int64_t closed_before_ms) {
  Batch batch;
  REEL_RETURN_IF_ERROR(
      IgnoreDataLoss(DeleteRetiredKillCams(*database_, closed_before_ms / 1000, batch)));
  return database_->Write(batch);
}

void Store::SkipSerials(uint64_t last) {
  totals_.set_last_serial(std::max(totals_.last_serial(), last));
}

std::optional<int64_t> Store::restored_from_ms() const {
  const std::optional<std::string> mark = database_->Get(keys::kRestored).value_or(std::nullopt);
  if (!mark) return std::nullopt;
  return static_cast<int64_t>(keys::Number(*mark));
}

absl::Status Store::MarkRestored() {
  Batch batch;
  batch.Put(keys::kRestored,
            keys::Join("", restored_from_ms().value_or(totals_.last_received_ms())));
  REEL_RETURN_IF_ERROR(database_->Write(batch));
  return database_->Flush();
}

absl::Status Store::MarkCaughtUp() {
  Batch batch;
  batch.Delete(keys::kRestored);
  return database_->Write(batch);
}

absl::Status Store::DeleteOldFiles() {
  REEL_RETURN_IF_ERROR(journal_.DeleteOldSegments());
  return database_->FreeLargeValues();
}

absl::Status Store::Reclaim() { return CompactDeleted(*database_); }

absl::StatusOr<std::unique_ptr<StoredView>> Store::View(const std::string& match) const {
  return StoredView::Open(database_, hot_, archive_, match);
}

bool Store::IsCheapToRead(const std::string& match, std::optional<Tick> death) const {
  constexpr uint64_t kMaxBytesPerWindow = 64 << 10;
  const std::shared_ptr<const HotMatch> hot = hot_->Find(match);
  if (hot == nullptr) return false;
  const MutexLock lock(hot->mutex());
  const v1::Summary& summary = hot->entry().ledger().summary();
  const std::vector<Chunk>& tail = hot->tail(kMainTrack);
  const bool is_recent = death && !tail.empty() && *death >= tail.front().envelope.window;
  // A match that has been archived and then resumed has windows in the bucket.
  return is_recent && hot->is_warm() && !hot->entry().has_file() &&
         summary.bytes() <= kMaxBytesPerWindow * summary.windows();
}

bool Store::IsLiveBefore(const std::string& match, Tick tick) const {
  const std::shared_ptr<const HotMatch> hot = hot_->Find(match);
  if (hot == nullptr) return false;
  const MutexLock lock(hot->mutex());
  return hot->live() && hot->entry().ledger().summary().ticks().to() < tick;
}

absl::StatusOr<std::vector<std::string>> Store::LiveMatches() const {
  std::vector<std::string> ids;
  REEL_RETURN_IF_ERROR(
      database_->Scan(keys::kLive, [&](std::string_view id, std::string_view /*id*/) {
        ids.emplace_back(id);
        return true;
      }));
  return ids;
}

absl::StatusOr<std::optional<Store::Candidate>> Store::Oldest(
    Queue queue, const std::function<bool(std::string_view match)>& skip) const {
  constexpr std::array kPrefixes = {keys::kExpirable, keys::kLinks, keys::kUnarchived,
                                    keys::kOutdated};
  std::optional<Candidate> oldest;
  REEL_RETURN_IF_ERROR(database_->Scan(
      kPrefixes[static_cast<size_t>(queue)], [&](std::string_view key, std::string_view id) {
        if (skip && skip(id)) return true;
        oldest = {std::string(id), static_cast<int64_t>(keys::Number(key))};
        return false;
      }));
  return oldest;
}

}  // namespace reel
