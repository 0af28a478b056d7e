#include "storage/match/store.h"

#include <algorithm>
#include <array>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/wire.h"
#include "reel/limits.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/apply_record.h"
#include "storage/match/rewrite_entries.h"

namespace reel {
namespace {

// A heavier match's windows are left to RocksDB's own caches.
constexpr size_t kMostKeptBytes = 2 * kMaxChunkBytes;

}  // namespace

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
      hot_limit_(settings.hot_bytes),
      archive_(settings.archive),
      journal_(*database_, directory) {}

absl::Status Store::Recover(const std::filesystem::path& directory) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> totals, database_->Get(keys::kTotals));
  if (totals && !ParseQuietly(*totals, totals_)) return DataLoss("its totals are damaged");
  if (!totals) totals_.set_format(kStoreFormat);
  if (totals_.format() < kStoreFormat) REEL_RETURN_IF_ERROR(UpgradeKeys(*database_, totals_));

  const auto apply = [&](const internal::Commit& commit, uint64_t position) {
    for (const internal::Record& record : commit.records())
      REEL_RETURN_IF_ERROR(Apply(record, position++).status());
    return absl::OkStatus();
  };
  REEL_ASSIGN_OR_RETURN(const std::vector<Hole> holes, ReadHoles(directory));
  // The totals may be among the lost, and a new match must not take another's data for its own.
  if (Touches(holes, keys::kTotals)) SkipSerials(NewestSerial(*database_).value_or(0));
  // A shard could not tell which of its matches the lost records were of, and others have them.
  const bool skip_lost = !totals_.has_place() &&
                         (Touches(holes, keys::kJournal) || Touches(holes, keys::kJournalStart));
  REEL_RETURN_IF_ERROR(journal_.Replay(apply, skip_lost));
  sound_ = true;
  REEL_RETURN_IF_ERROR(Tidy());

  if (!holes.empty()) {
    ForgetHotMatches();
    REEL_ASSIGN_OR_RETURN(losses_, Mend(*database_, totals_, holes));
    ForgetHoles(directory);
  }
  stored_bytes_ = totals_.stored_bytes();
  expirable_bytes_ = totals_.expirable_bytes();
  return absl::OkStatus();
}

void Store::ForgetHotMatches() {
  for (const auto& [id, written] : std::exchange(written_, {})) hot_->Set(id, nullptr);
  hot_bytes_ = 0;
}

void Store::Close() {
  // If this fails, the journal still has everything.
  if (Tidy().ok()) database_->Flush().IgnoreError();
  sound_ = false;
  database_->Close();
  ForgetHotMatches();
}

absl::StatusOr<std::vector<Store::Outcome>> Store::Apply(const internal::Commit& commit) {
  std::vector<Outcome> outcomes;
  if (commit.records().empty()) return outcomes;
  if (!std::exchange(sound_, false)) return Unavailable("the store must be opened again");
  uint64_t position = journal_.end();
  REEL_RETURN_IF_ERROR(journal_.Append(commit));
  outcomes.reserve(commit.records_size());
  for (const internal::Record& record : commit.records()) {
    REEL_ASSIGN_OR_RETURN(Outcome outcome, Apply(record, position++));
    if (!outcome.verdict.ok())
      outcome.verdict = At("match " + Quoted(record.match()), outcome.verdict);
    outcomes.push_back(std::move(outcome));
  }
  sound_ = true;
  return outcomes;
}

absl::StatusOr<Store::Outcome> Store::Apply(const internal::Record& record, uint64_t position) {
  if (record.has_place()) {
    if (record.place().log() != totals_.place().log()) totals_.clear_last_deleted_entry();
    const internal::LogPlace& place = *totals_.mutable_place() = record.place();
    uint64_t& highest = (*totals_.mutable_numbers())[place.node()];
    highest = std::max(highest, place.number());
    moved_ = true;
    return Outcome();
  }
  if (record.received_ms() != 0) totals_.set_last_received_ms(record.received_ms());
  const std::string& id = record.match();
  auto found = written_.find(id);
  if (found == written_.end()) {
    absl::StatusOr<internal::StoredMatch> entry = LoadEntry(*database_, id);
    if (absl::IsDataLoss(entry.status())) return Outcome{entry.status()};
    REEL_RETURN_IF_ERROR(entry.status());
    found = written_.emplace(id, Written{std::make_shared<HotMatch>(id, *std::move(entry))}).first;
    hot_->Set(id, found->second.match);
  }
  absl::StatusOr<Outcome> outcome = Apply(record, position, found->second);
  if (outcome.ok() && !outcome->live) {
    hot_bytes_ -= found->second.match->memory_bytes();
    hot_->Set(id, nullptr);
    written_.erase(found);
  }
  return outcome;
}

absl::StatusOr<Store::Outcome> Store::Apply(const internal::Record& record, uint64_t position,
                                            Written& written) {
  HotMatch& match = *written.match;
  const std::lock_guard lock(match.mutex());
  internal::StoredMatch& entry = match.entry();
  if (position < entry.applied()) return Outcome{.live = match.live()};

  Batch batch;
  const bool routine = record.has_chunks() || record.has_heartbeat() || record.has_kill_cam();
  // Sealing just before a window opens is what gives the one before it a single key.
  if (written.position &&
      (!routine || (OpensWindow(record.chunks()) && match.has_unsealed(record.chunks().track()))))
    REEL_RETURN_IF_ERROR(Seal(written, batch));

  const bool existed = match.exists();
  const bool was_live = match.live();
  const int gaps = entry.ledger().summary().gaps_size();
  const size_t memory = match.memory_bytes();
  entry.set_applied(position + 1);
  Outcome outcome{ApplyChange({*database_, batch, totals_, match}, record)};
  if (absl::IsUnavailable(outcome.verdict)) return outcome.verdict;
  if (!existed && !match.exists() && !outcome.verdict.ok()) return outcome;
  entry.set_applied(position + 1);  // Making a match, and deleting one, start its entry afresh.
  hot_bytes_ += match.memory_bytes() - memory;

  const v1::Summary& summary = entry.ledger().summary();
  outcome.live = match.live();
  if (summary.has_ticks()) outcome.last_tick = summary.ticks().to();
  if (!record.has_expire() && !record.has_adopt())
    outcome.new_gaps = std::max(0, summary.gaps_size() - gaps);
  if (!written.position) written = {written.match, position, record.received_ms()};
  const bool can_wait = routine && was_live && outcome.live &&
                        match.unsealed_bytes() < kMaxChunkBytes && hot_bytes_ <= hot_limit_;
  REEL_RETURN_IF_ERROR(can_wait ? database_->Write(batch) : Seal(written, batch));
  return outcome;
}

absl::Status Store::Seal(Written& written, Batch& batch) {
  HotMatch& match = *written.match;
  match.Seal(batch, totals_);
  REEL_RETURN_IF_ERROR(database_->Write(batch));
  written.position.reset();
  stored_bytes_ = totals_.stored_bytes();
  expirable_bytes_ = totals_.expirable_bytes();

  const size_t memory = match.memory_bytes();
  match.KeepNewestWindows();
  // Giving these up well before the limit leaves room for those that are not sealed.
  if (match.memory_bytes() > kMostKeptBytes || hot_bytes_ > hot_limit_ / 4 * 3) match.KeepNothing();
  hot_bytes_ -= memory - match.memory_bytes();
  return absl::OkStatus();
}

absl::Status Store::Tidy(int64_t received_before_ms) {
  if (!std::exchange(sound_, false)) return Unavailable("the store must be opened again");
  uint64_t needed = journal_.end();
  for (auto& [id, written] : written_) {
    if (written.position && written.received_ms < received_before_ms) {
      const std::lock_guard lock(written.match->mutex());
      Batch batch;
      REEL_RETURN_IF_ERROR(Seal(written, batch));
    }
    needed = std::min(needed, written.position.value_or(needed));
  }
  if (Batch batch; std::exchange(moved_, false)) {
    batch.Put(keys::kTotals, totals_.SerializeAsString());
    REEL_RETURN_IF_ERROR(database_->Write(batch));
  }
  REEL_RETURN_IF_ERROR(journal_.Trim(needed));
  sound_ = true;
  return absl::OkStatus();
}

absl::Status Store::DropKillCams(int64_t closed_before_ms) {
  Batch batch;
  const absl::Status listed = DeleteRetiredKillCams(*database_, closed_before_ms / 1000, batch);
  if (!absl::IsDataLoss(listed)) REEL_RETURN_IF_ERROR(listed);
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
  return database_->Write(batch, Database::Durability::kSynced);
}

absl::Status Store::MarkCaughtUp() {
  Batch batch;
  batch.Delete(keys::kRestored);
  return database_->Write(batch);
}

absl::Status Store::Reclaim() {
  std::vector<std::pair<std::string, std::string>> marks;
  REEL_RETURN_IF_ERROR(
      database_->Scan(keys::kWaste, [&](std::string_view serial, std::string_view position) {
        marks.emplace_back(keys::Join(keys::kWaste, keys::Number(serial)), position);
        return true;
      }));
  if (marks.empty()) return absl::OkStatus();
  // Retention takes matches that lie side by side, and each compaction rewrites whole files.
  constexpr uint64_t kNear = 1000;
  const auto serial = [&](size_t i) {
    return keys::Number(marks[i].first.substr(keys::kWaste.size()));
  };
  for (size_t first = 0, last = 0; first < marks.size(); first = ++last) {
    while (last + 1 < marks.size() && serial(last + 1) - serial(last) <= kNear) ++last;
    REEL_RETURN_IF_ERROR(
        database_->Compact(keys::Data(serial(last)), keys::Past(keys::Data(serial(first)))));
    REEL_RETURN_IF_ERROR(database_->Compact(keys::KillCams(serial(first)),
                                            keys::Past(keys::KillCams(serial(last)))));
  }
  REEL_RETURN_IF_ERROR(database_->Compact(keys::kJournal, keys::Past(keys::kJournal)));
  Batch batch;
  for (const auto& [key, position] : marks) {
    REEL_ASSIGN_OR_RETURN(const std::optional<std::string> now, database_->Get(key));
    if (now == position) batch.Delete(key);
  }
  return database_->Write(batch);
}

absl::StatusOr<std::unique_ptr<StoredView>> Store::View(const std::string& match) const {
  return StoredView::Open(database_, hot_, archive_, match);
}

bool Store::IsLight(const std::string& match) const {
  constexpr uint64_t kMostWindows = 360;
  constexpr uint64_t kMostBytesAWindow = 64 << 10;
  const std::shared_ptr<const HotMatch> hot = hot_->Find(match);
  if (hot == nullptr) return false;
  const std::lock_guard lock(hot->mutex());
  const v1::Summary& summary = hot->entry().ledger().summary();
  // One that has been archived and resumed has windows in the bucket.
  return !hot->entry().has_file() && summary.windows() <= kMostWindows &&
         summary.bytes() <= kMostBytesAWindow * summary.windows();
}

bool Store::IsLiveBefore(const std::string& match, Tick tick) const {
  const std::shared_ptr<const HotMatch> hot = hot_->Find(match);
  if (hot == nullptr) return false;
  const std::lock_guard lock(hot->mutex());
  return hot->live() && hot->entry().ledger().summary().ticks().to() < tick;
}

absl::Status Store::Browse(
    const std::string& player, const std::string& from,
    const std::function<bool(std::string_view, const v1::Header&)>& visit) const {
  absl::Status status;
  const auto show = [&](std::string_view serial, std::string_view value) {
    v1::Header listing;
    if (!ParseQuietly(value, listing)) status = DataLoss("a match's listing is damaged");
    return status.ok() && visit(serial, listing);
  };
  const auto look_up = [&](std::string_view serial, std::string_view /*nothing*/) {
    const absl::StatusOr<std::optional<std::string>> listing =
        database_->Get(keys::Listing(keys::Number(serial)));
    status = listing.status();
    return status.ok() && (!*listing || show(serial, **listing));
  };
  const std::string start = from.empty() ? keys::Join("", UINT64_MAX) : from;
  constexpr auto kNewestFirst = Direction::kBackward;
  REEL_RETURN_IF_ERROR(
      player.empty() ? database_->Scan(keys::kListings, start, kNewestFirst, show)
                     : database_->Scan(keys::MatchesOf(player), start, kNewestFirst, look_up));
  return status;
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
  constexpr std::array kPrefixes = {keys::kOldest, keys::kUnarchived, keys::kOutdated};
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
