#include "services/ingest/store_writer.h"

#include <cmath>

#include "core/base/status.h"
#include "services/runtime/descriptors.h"
#include "storage/db/bad_blocks.h"
#include "storage/db/directory.h"
#include "storage/match/store_records.h"
#include "storage/repair/erasure_folder.h"

namespace reel {
namespace {

constexpr int64_t kSweepMs = 200;
// Of a longer time between sweeps, the rest was a stall, in which no writer could have been heard.
constexpr int64_t kLongestSweepMs = 1000;
// For those who are part way through a kill cam as its match ends.
constexpr int64_t kKeepKillCamsMs = 60'000;
// Longer than any window, so that each is sealed whole. It is also about what a restart must
// replay.
constexpr int64_t kSealAfterMs = 15'000;
constexpr int64_t kReopenIntervalMs = 1000;

// RocksDB keeps its tables open, and would take every descriptor that there is.
int OpenFilesFor(const Config& config) {
  const auto stores = std::max<int64_t>(1, static_cast<int64_t>(config.cluster.shards_held()));
  const int64_t share = DescriptorLimit() / 16 / stores;
  return static_cast<int>(std::min<int64_t>(DatabaseOptions().open_files, share));
}

StoreSettings SettingsFor(const NodeOptions& options, std::shared_ptr<Archive> archive) {
  const MemoryBudget budget = options.config.store_budget();
  return {.database = {.create = options.create,
                       .memory_bytes = budget.database_bytes(),
                       .env = options.disk,
                       .open_files = OpenFilesFor(options.config),
                       .large_value_bytes = options.large_value_bytes},
          .hot_bytes = budget.hot_bytes(),
          .archive = std::move(archive)};
}

}  // namespace

StoreWriter::StoreWriter(std::filesystem::path directory, std::filesystem::path erasures,
                         std::shared_ptr<Archive> archive, const NodeOptions& options,
                         Metrics& metrics, Notifier& notifier, DelayClock& delay_clock)
    : directory_(std::move(directory)),
      erasures_(std::move(erasures)),
      options_(options),
      metrics_(metrics),
      notifier_(notifier),
      delay_clock_(delay_clock),
      settings_(SettingsFor(options, std::move(archive))) {}

absl::Status StoreWriter::Open() {
  opened_ms_ = options_.now_ms();
  REEL_ASSIGN_OR_RETURN(std::shared_ptr<Store> opened, Store::Open(directory_, settings_));
  for (const std::string& match : opened->loss_report().damaged) {
    options_.log({LogEntry::kError, "a match may have lost data", {{"match", match}}});
  }
  for (const std::string& match : opened->loss_report().missing) {
    options_.log(
        {LogEntry::kError, "a match is missing until the store is recovered", {{"match", match}}});
  }
  ListErasures(*opened);

  const MutexLock lock(mutex_);
  const bool may_change_shard = options_.config.cluster.enabled() || options_.changes_shard;
  if (opened->totals().has_place() && !may_change_shard) {
    read_only_ = FailedPrecondition(
        "{} is a shard of a cluster, so only the cluster's log may change it", directory_.string());
  }
  store_.swap(opened);
  return absl::OkStatus();
}

void StoreWriter::ListErasures(const Store& store) const {
  const absl::StatusOr<std::vector<v1::Erasure>> erasures = ReadErasures(store.database());
  absl::Status status = erasures.status();
  for (const v1::Erasure& erasure : erasures.value_or(std::vector<v1::Erasure>())) {
    status.Update(SaveErasure(erasures_, erasure));
  }
  if (status.ok()) return;
  options_.log({LogEntry::kError, "erasures cannot be listed", {{"cause", Message(status)}}});
}

std::shared_ptr<Store> StoreWriter::store() const {
  const MutexLock lock(mutex_);
  return store_;
}

absl::Status StoreWriter::health() const {
  const MutexLock lock(mutex_);
  if (!read_only_.ok()) return read_only_;
  if (!disk_space_.ok()) return disk_space_;
  return failure_;
}

absl::Status StoreWriter::failure() const {
  const MutexLock lock(mutex_);
  if (!read_only_.ok()) return read_only_;
  return failure_;
}

size_t StoreWriter::room() const {
  const size_t limit = options_.config.store_budget().live_matches();
  return limit - std::min(limit, silence_.live_matches());
}

absl::StatusOr<std::vector<absl::Status>> StoreWriter::Commit(internal::Commit& commit) {
  absl::StatusOr<std::vector<Store::Outcome>> outcomes = store()->Apply(commit);
  if (!outcomes.ok()) {
    FailIfError(outcomes.status());
    return failure();
  }

  std::vector<absl::Status> verdicts;
  verdicts.reserve(outcomes->size());
  for (int i = 0; i < commit.records_size(); ++i) {
    const internal::Record& record = commit.records(i);
    Store::Outcome& outcome = (*outcomes)[i];
    if (record.has_erasure()) outcome.verdict = SaveErasure(erasures_, record.erasure());
    if (!record.has_place() && !IsStoreRecord(record)) OnApplied(record, outcome);
    verdicts.push_back(std::move(outcome.verdict));
  }
  metrics_.ingest_bytes.Increment(commit.GetCachedSize());
  live_matches_.Set(silence_.live_matches());
  return verdicts;
}

void StoreWriter::OnApplied(const internal::Record& record, const Store::Outcome& outcome) {
  const std::string& match = record.match();
  bool has_just_ended = false;
  if (!outcome.live) has_just_ended = silence_.Forget(match);

  if (!outcome.verdict.ok()) {
    if (!record.has_claim()) return;
    if (record.claim().has_full_at() && !outcome.live) metrics_.overloads.Increment();
    options_.log(
        {LogEntry::kWarning, "a claim was refused", {{"cause", Message(outcome.verdict)}}});
    return;
  }

  if (IsFromWriter(record)) {
    if (outcome.live && !record.late()) silence_.NoteHeard(match);
    if (silence_.listening() && options_.config.cluster.enabled()) {
      delay_clock_.NoteArrival(record.received_ms());
    }
  }
  if (outcome.adds_to_feed) notifier_.Wake(kChangesTopic);
  if (!record.has_heartbeat()) notifier_.Wake(match, outcome.live ? outcome.last_tick : kMaxTick);

  if (outcome.new_gaps > 0) {
    metrics_.gaps.Increment(outcome.new_gaps);
    options_.log({LogEntry::kWarning, "a match has a gap", {{"match", match}}});
  }
  if (record.has_abandon() && has_just_ended) {
    metrics_.abandoned.Increment();
    options_.log({LogEntry::kWarning, "a match was abandoned", {{"match", match}}});
  }
  if (record.has_remove()) {
    options_.log({LogEntry::kInfo, "a match was deleted", {{"match", match}}});
  }
}

void StoreWriter::DeleteOldFiles() {
  if (!failure().ok()) return;
  const absl::Status deleted = store()->DeleteOldFiles();
  if (!deleted.ok() && last_deletion_.ok()) {
    options_.log({LogEntry::kError, "old files cannot be deleted", {{"cause", Message(deleted)}}});
  }
  last_deletion_ = deleted;
}

void StoreWriter::Maintain() {
  internal::Commit abandons = Sweep(/*can_hear_writers=*/true);
  if (!abandons.records().empty()) Commit(abandons).IgnoreError();
}

internal::Commit StoreWriter::Sweep(bool can_hear_writers) {
  const int64_t now_ms = options_.now_ms();
  if (swept_ms_ && now_ms - *swept_ms_ < kSweepMs) return {};
  const int64_t elapsed_ms = now_ms - swept_ms_.value_or(now_ms);
  swept_ms_ = now_ms;

  const bool had_failed = !failure().ok();
  CheckDisk();
  FailIfError(store()->database().failure());
  if (failure().ok()) FailIfError(store()->Checkpoint(now_ms - kSealAfterMs));
  if (failure().ok()) FailIfError(store()->DropKillCams(now_ms - kKeepKillCamsMs));

  if (had_failed || !can_hear_writers || !health().ok()) {
    silence_.Stop();
    return {};
  }
  silence_.AdvanceClock(std::min(elapsed_ms, kLongestSweepMs));
  if (!silence_.listening()) {
    silence_.Start(store()->LiveMatches().value_or(std::vector<std::string>()));
    live_matches_.Set(silence_.live_matches());
  }
  return AbandonSilentMatches(now_ms);
}

internal::Commit StoreWriter::AbandonSilentMatches(int64_t now_ms) {
  const int64_t timeout_ms = std::llround(1000 * options_.config.abandon_after_seconds);
  internal::Commit abandons;
  for (const std::string& match : silence_.TakeSilent(timeout_ms)) {
    const absl::StatusOr<std::unique_ptr<StoredView>> view = store()->View(match);
    if (!view.ok()) continue;
    internal::Record& record = *abandons.add_records();
    record.set_match(match);
    StampArrival(record, now_ms, options_.wall_ms());
    // The writer's last stamp, which may be from a clock that was ahead of this one.
    record.mutable_abandon()->set_silent_since_ms((*view)->entry().heard_ms());
  }
  return abandons;
}

void StoreWriter::CheckDisk() {
  const uint64_t reserve_mb = options_.config.reserve_mb;
  const uint64_t free_bytes =
      Database::FreeBytes(directory_, settings_.database).value_or(reserve_mb << 20);
  metrics_.free_bytes.Set(static_cast<double>(free_bytes));
  stored_bytes_.Set(store()->stored_bytes());

  absl::Status disk_space;
  if (free_bytes >> 20 < reserve_mb) {
    disk_space = Unavailable("the store's disk is full: under {} MiB are free", reserve_mb);
  }
  // Opening writes to the disk, and if it failed there would be no store left to read from.
  const bool may_reopen =
      disk_space.ok() && !needs_recovery_ && options_.now_ms() - opened_ms_ >= kReopenIntervalMs;
  absl::Status status = failure();
  if (!status.ok() && may_reopen) status = Reopen(status);
  SetHealth(disk_space, status);
}

absl::Status StoreWriter::Reopen(const absl::Status& failure) {
  if (IsBadBlockError(failure)) {
    const absl::Status emptied = EmptyBadBlocks(directory_, failure);
    needs_recovery_ = absl::IsDataLoss(emptied);
    REEL_RETURN_IF_ERROR(AdviseRecovery(directory_, emptied));
    metrics_.bad_tables.Increment();
    options_.log({LogEntry::kError, "a bad block has been dropped", {{"cause", Message(failure)}}});
  }
  store()->Close();
  return Open();
}

// Only the first failure is kept.
void StoreWriter::FailIfError(const absl::Status& status) {
  if (status.ok() || !failure().ok()) return;
  MutexLock lock(mutex_);
  const absl::Status disk_space = disk_space_;
  lock.unlock();
  SetHealth(disk_space, status);
}

void StoreWriter::SetHealth(const absl::Status& disk_space, const absl::Status& failure) {
  const absl::Status before = health();
  {
    const MutexLock lock(mutex_);
    disk_space_ = disk_space;
    failure_ = failure.ok() ? failure : Unavailable("{}", Message(failure));
  }

  const absl::Status after = health();
  if (after == before) return;
  if (after.ok()) {
    options_.log({LogEntry::kInfo, "recording has resumed"});
  } else {
    options_.log({LogEntry::kError, "records are being refused", {{"cause", Message(after)}}});
  }
}

}  // namespace reel
