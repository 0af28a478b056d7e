#include "storage/db/database.h"

#include <algorithm>
#include <set>
#include <thread>

#include "rocksdb/db.h"
#include "rocksdb/env.h"
#include "rocksdb/write_batch.h"

#include "core/base/status.h"
#include "storage/db/bad_blocks.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"
#include "storage/db/rocksdb_options.h"
#include "storage/db/rocksdb_status.h"

namespace reel {
namespace {

absl::Status StoreInUseError(const std::filesystem::path& directory) {
  return FailedPrecondition("the store in {} is in use; if reeld has it, ask reeld instead",
                            directory.string());
}

// A store that exists but lacks a file, or has one that makes no sense, is damaged.
absl::Status FromOpenStatus(const std::filesystem::path& directory, const rocksdb::Status& status) {
  const std::string text = status.ToString();
  if (status.IsIOError() && text.find("/LOCK") != std::string::npos &&
      text.find(" lock ") != std::string::npos) {
    return StoreInUseError(directory);
  }
  if (status.IsPathNotFound() || status.IsNotFound() || status.IsInvalidArgument()) {
    return DataLoss("{}", text);
  }
  return FromRocksDb(status);
}

// Makes hard links in `scratch` to the store's files, so that a repair leaves those as they are.
absl::Status LinkStoreFiles(const std::filesystem::path& directory,
                            const std::filesystem::path& scratch) {
  using std::filesystem::copy_options;
  std::error_code error;
  create_directories(scratch, error);
  permissions(scratch, std::filesystem::perms::owner_all, error);
  copy(FilesOf(directory), scratch, copy_options::create_hard_links | copy_options::recursive,
       error);
  if (error) {
    return FailedPrecondition("cannot link the store's files into {}: {}", scratch.string(),
                              error.message());
  }
  remove(scratch / "LOCK", error);
  return absl::OkStatus();
}

// Files that are waiting their turn to be deleted would otherwise stay until the next opening.
void EmptyTrash(rocksdb::Env& env, const std::filesystem::path& files) {
  std::vector<std::string> names;
  env.GetChildren(files, &names);
  for (const std::string& name : names) {
    if (name.ends_with(".trash")) env.DeleteFile(files / name);
  }
}

absl::Status VisitIterator(rocksdb::Iterator& it, size_t prefix_size, Direction direction,
                           const Database::Visitor& visit) {
  while (it.Valid()) {
    if (!visit(it.key().ToStringView().substr(prefix_size), it.value().ToStringView())) break;
    if (direction == Direction::kForward) {
      it.Next();
    } else {
      it.Prev();
    }
  }
  return FromRocksDb(it.status());
}

}  // namespace

Batch::Batch() = default;
Batch::~Batch() = default;

rocksdb::WriteBatch& Batch::changes() {
  if (changes_ == nullptr) changes_ = std::make_unique<rocksdb::WriteBatch>();
  return *changes_;
}

// RocksDB's statuses are ignored, since these calls fail only past 4 GB.
void Batch::Put(std::string_view key, std::string_view value) { changes().Put(key, value); }
void Batch::Delete(std::string_view key) { changes().Delete(key); }
void Batch::DeleteRange(std::string_view from, std::string_view past) {
  if (from < past) changes().DeleteRange(from, past);
}

struct Database::Handle {
  ~Handle() {
    for (const rocksdb::Snapshot* snapshot : snapshots) db->ReleaseSnapshot(snapshot);
    delete db;
    if (env != nullptr) EmptyTrash(*env, files);
    if (lock != nullptr) rocksdb::Env::Default()->UnlockFile(lock);
    GiveToOwnerOf(files.parent_path(), files);
  }

  rocksdb::DB* db = nullptr;
  rocksdb::Env* env = nullptr;  // Null unless it is open for writing.
  std::filesystem::path files;
  rocksdb::FileLock* lock = nullptr;  // Taken by OpenDamaged, since a read-only open takes none.
  std::set<const rocksdb::Snapshot*> snapshots;
};

absl::StatusOr<std::shared_ptr<Database>> Database::Open(const std::filesystem::path& directory,
                                                         const DatabaseOptions& options) {
  REEL_ASSIGN_OR_RETURN(const uint64_t format, CheckFormat(directory));
  const bool exists = format != 0;
  if (!exists && !options.create) return NotFound("there is no store in {}", directory.string());
  REEL_RETURN_IF_ERROR(CreateStoreFolder(directory));

  rocksdb::Options settings = MakeRocksDbOptions(options);
  // Otherwise, if one small file were lost, RocksDB would start afresh and delete the rest.
  settings.create_if_missing = !exists;
  REEL_ASSIGN_OR_RETURN(const std::vector<LostRange> lost_ranges, ReadLostRanges(directory));
  settings.disable_auto_compactions = !lost_ranges.empty();
  auto handle = std::make_shared<Handle>();
  handle->files = FilesOf(directory);
  REEL_RETURN_IF_ERROR(
      FromOpenStatus(directory, rocksdb::DB::Open(settings, FilesOf(directory), &handle->db)));
  handle->env = settings.env;
  if (!lost_ranges.empty()) REEL_RETURN_IF_ERROR(RewriteTables(*handle->db, lost_ranges));
  // This comes before the keys are upgraded, so that an older Reel never meets them half done.
  if (format < kStoreFormat) REEL_RETURN_IF_ERROR(WriteFormat(directory));
  return std::shared_ptr<Database>(new Database(std::move(handle)));
}

absl::StatusOr<std::shared_ptr<Database>> Database::OpenDamaged(
    const std::filesystem::path& directory, const std::filesystem::path& scratch,
    absl::Status& damage) {
  const absl::StatusOr<uint64_t> format = CheckFormat(directory);
  damage = format.status();
  if (!absl::IsDataLoss(damage)) REEL_RETURN_IF_ERROR(damage);
  if (format.ok() && *format == 0) return NotFound("there is no store in {}", directory.string());
  auto handle = std::make_shared<Handle>();
  handle->files = FilesOf(directory);
  REEL_RETURN_IF_ERROR(FromOpenStatus(
      directory, rocksdb::Env::Default()->LockFile(FilesOf(directory) / "LOCK", &handle->lock)));

  rocksdb::Options settings = MakeRocksDbOptions({});
  settings.max_open_files = -1;  // Each is opened now, so one that cannot be is found now.
  const auto open = [&](const std::filesystem::path& files) {
    return FromOpenStatus(directory, rocksdb::DB::OpenForReadOnly(settings, files, &handle->db));
  };
  absl::Status status = open(FilesOf(directory));
  damage.Update(status);
  settings.wal_recovery_mode = rocksdb::WALRecoveryMode::kSkipAnyCorruptedRecords;
  if (absl::IsDataLoss(status)) status = open(FilesOf(directory));
  if (absl::IsDataLoss(status)) {
    REEL_RETURN_IF_ERROR(LinkStoreFiles(directory, scratch));
    REEL_RETURN_IF_ERROR(FromRocksDb(rocksdb::RepairDB(scratch, settings)));
    status = open(scratch);
  }
  REEL_RETURN_IF_ERROR(status);
  return std::shared_ptr<Database>(new Database(std::move(handle)));
}

absl::StatusOr<uint64_t> Database::FreeBytes(const std::filesystem::path& directory,
                                             const DatabaseOptions& options) {
  rocksdb::Env* env = options.env != nullptr ? options.env : rocksdb::Env::Default();
  uint64_t bytes = 0;
  REEL_RETURN_IF_ERROR(FromRocksDb(env->GetFreeSpace(directory, &bytes)));
  return bytes;
}

void Database::Close() {
  MutexLock lock(mutex_);
  const std::shared_ptr<Handle> last = std::move(handle_);
  lock.unlock();
  if (last == nullptr) return;
  last->db->DisableManualCompaction();
  while (last.use_count() > 1) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

absl::StatusOr<std::shared_ptr<Database::Handle>> Database::AcquireHandle() const {
  const MutexLock lock(mutex_);
  if (handle_ == nullptr) return Unavailable("the store is being opened again");
  return handle_;
}

absl::StatusOr<std::optional<std::string>> Database::Get(std::string_view key) const {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Handle> handle, AcquireHandle());
  std::string value;
  const rocksdb::Status status = handle->db->Get({}, key, &value);
  if (status.IsNotFound()) return std::nullopt;
  REEL_RETURN_IF_ERROR(FromRocksDb(status));
  return value;
}

absl::Status Database::Scan(std::string_view prefix, std::string_view from, Direction direction,
                            const Visitor& visit) const {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Handle> handle, AcquireHandle());
  const std::string past = keys::PrefixEnd(prefix);
  const rocksdb::Slice lower(prefix);
  const rocksdb::Slice upper(past);
  rocksdb::ReadOptions options;
  options.iterate_lower_bound = &lower;
  options.iterate_upper_bound = &upper;
  const std::unique_ptr<rocksdb::Iterator> it(handle->db->NewIterator(options));
  const std::string start = std::string(prefix).append(from);
  if (direction == Direction::kForward) {
    it->Seek(start);
  } else {
    it->SeekForPrev(start);
  }
  return VisitIterator(*it, prefix.size(), direction, visit);
}

// This build of RocksDB aborts if a log that has failed is written to again.
absl::Status Database::RunWrite(const std::function<absl::Status(Handle&)>& write) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Handle> handle, AcquireHandle());
  REEL_RETURN_IF_ERROR(failure());
  absl::Status status = write(*handle);
  if (status.ok()) return status;
  const MutexLock lock(mutex_);
  failure_ = Unavailable("{}", Message(status));
  return failure_;
}

absl::Status Database::failure() const {
  const MutexLock lock(mutex_);
  return failure_;
}

absl::Status Database::Write(Batch& batch, Durability durability) {
  const std::unique_ptr<rocksdb::WriteBatch> changes = std::move(batch.changes_);
  if (changes == nullptr) return absl::OkStatus();
  rocksdb::WriteOptions options;
  options.sync = durability == Durability::kSynced;
  options.disableWAL = durability == Durability::kEventual;
  return RunWrite(
      [&](Handle& handle) { return FromRocksDb(handle.db->Write(options, changes.get())); });
}

absl::Status Database::Flush() {
  return RunWrite([](Handle& handle) { return FromRocksDb(handle.db->Flush({})); });
}

absl::Status Database::Compact(std::string_view from, std::string_view past) {
  const rocksdb::Slice lower(from);
  const rocksdb::Slice upper(past);
  rocksdb::CompactRangeOptions options;
  options.exclusive_manual_compaction = false;
  // A file that is merely moved to the last level keeps what was deleted, and is not compressed.
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  return RunWrite([&](Handle& handle) {
    return FromRocksDb(handle.db->CompactRange(options, &lower, &upper));
  });
}

Database::Snapshot::Snapshot(std::shared_ptr<const Database> database)
    : database_(std::move(database)) {
  const MutexLock lock(database_->mutex_);
  Handle* handle = database_->handle_.get();
  if (handle == nullptr) return;
  snapshot_ = handle->db->GetSnapshot();
  handle->snapshots.insert(snapshot_);
}

Database::Snapshot::~Snapshot() {
  const MutexLock lock(database_->mutex_);
  if (Handle* handle = database_->handle_.get()) {
    handle->snapshots.erase(snapshot_);
    handle->db->ReleaseSnapshot(snapshot_);
  }
}

absl::Status Database::Snapshot::Scan(std::string_view from, const Visitor& visit) const {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Handle> handle, database_->AcquireHandle());
  rocksdb::ReadOptions options;
  options.snapshot = snapshot_;
  options.fill_cache = false;
  const std::unique_ptr<rocksdb::Iterator> it(handle->db->NewIterator(options));
  it->Seek(from);
  return VisitIterator(*it, /*prefix_size=*/0, Direction::kForward, visit);
}

}  // namespace reel
