#include "services/ingest/store_keeper.h"

#include <algorithm>

#include "core/base/status.h"
#include "services/runtime/descriptors.h"
#include "storage/db/bad_blocks.h"
#include "storage/db/directory.h"

namespace reel {
namespace {

// RocksDB keeps its tables open, and would take every descriptor that there is.
int OpenFilesFor(const Config& config) {
  const auto stores = std::max<int64_t>(1, static_cast<int64_t>(config.cluster.shards_held()));
  return static_cast<int>(
      std::min<int64_t>(DatabaseOptions().open_files, DescriptorLimit() / 16 / stores));
}

}  // namespace

StoreKeeper::StoreKeeper(std::filesystem::path directory, const NodeOptions& options,
                         Metrics& metrics, std::shared_ptr<Archive> archive)
    : directory_(std::move(directory)),
      options_(options),
      metrics_(metrics),
      settings_{.database = {options.create, options.config.store_budget().database_bytes(),
                             options.disk, OpenFilesFor(options.config)},
                .hot_bytes = options.config.store_budget().hot_bytes(),
                .archive = std::move(archive)} {}

absl::Status StoreKeeper::Open() {
  opened_ms_ = options_.now_ms();
  REEL_ASSIGN_OR_RETURN(std::shared_ptr<Store> opened, Store::Open(directory_, settings_));
  for (const std::string& match : opened->losses().damaged)
    options_.log({LogEntry::kError, "a match may have lost data", {{"match", match}}});
  for (const std::string& match : opened->losses().missing)
    options_.log(
        {LogEntry::kError, "a match is missing until the store is recovered", {{"match", match}}});
  const std::lock_guard lock(mutex_);
  if (opened->totals().has_place() && !options_.config.cluster.enabled())
    refusal_ = FailedPrecondition(
        "{} is a shard of a cluster, so only the cluster's log may change it", directory_.string());
  store_.swap(opened);
  return absl::OkStatus();
}

void StoreKeeper::Inspect() {
  constexpr int64_t kBetweenOpeningsMs = 1000;
  const uint64_t reserve_mb = options_.config.reserve_mb;
  const uint64_t free =
      Database::FreeBytes(directory_, settings_.database).value_or(reserve_mb << 20);
  metrics_.free_bytes.Set(static_cast<double>(free));
  stored_bytes_.Set(store()->stored_bytes());
  const absl::Status room =
      free >> 20 >= reserve_mb
          ? absl::OkStatus()
          : Unavailable("the store's disk is full: under {} MiB are free", reserve_mb);
  absl::Status failed = failure();
  // Opening writes, and if it failed there would be nothing to read from.
  if (!failed.ok() && !needs_recovery_ && room.ok() &&
      options_.now_ms() - opened_ms_ >= kBetweenOpeningsMs)
    failed = Reopen(failed);
  Report(room, failed);
}

absl::Status StoreKeeper::Reopen(const absl::Status& failure) {
  if (NamesBadBlock(failure)) {
    const absl::Status emptied = EmptyBadBlocks(directory_, failure);
    needs_recovery_ = absl::IsDataLoss(emptied);
    REEL_RETURN_IF_ERROR(AdviseRecovery(directory_, emptied));
    metrics_.bad_tables.Increment();
    options_.log({LogEntry::kError, "a bad block has been dropped", {{"cause", Message(failure)}}});
  }
  store()->Close();
  return Open();
}

void StoreKeeper::Fail(const absl::Status& failure) {
  if (!failure.ok() && this->failure().ok()) Report(room_, failure);
}

void StoreKeeper::Report(const absl::Status& room, const absl::Status& failure) {
  const absl::Status before = health();
  {
    const std::lock_guard lock(mutex_);
    room_ = room;
    failure_ = failure.ok() ? failure : Unavailable("{}", Message(failure));
  }
  const absl::Status now = health();

  if (now == before) return;
  options_.log(
      now.ok()
          ? LogEntry{LogEntry::kInfo, "recording has resumed"}
          : LogEntry{LogEntry::kError, "records are being refused", {{"cause", Message(now)}}});
}

std::shared_ptr<Store> StoreKeeper::store() const {
  const std::lock_guard lock(mutex_);
  return store_;
}

absl::Status StoreKeeper::health() const {
  const std::lock_guard lock(mutex_);
  return !refusal_.ok() ? refusal_ : room_.ok() ? failure_ : room_;
}

absl::Status StoreKeeper::failure() const {
  const std::lock_guard lock(mutex_);
  return refusal_.ok() ? failure_ : refusal_;
}

}  // namespace reel
