#include "storage/db/database.h"

#include <algorithm>
#include <set>
#include <thread>

#include "rocksdb/cache.h"
#include "rocksdb/db.h"
#include "rocksdb/env.h"
#include "rocksdb/listener.h"
#include "rocksdb/sst_file_manager.h"
#include "rocksdb/table.h"
#include "rocksdb/write_batch.h"

#include "core/base/status.h"
#include "storage/db/bad_blocks.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"
#include "storage/db/rocksdb_status.h"

namespace reel {
namespace {

// RocksDB's own log aborts the process when the disk is full. What matters comes back as a status.
class NoLog final : public rocksdb::Logger {
 public:
  using rocksdb::Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

// So can its own recovery from a full disk. The store is opened again instead.
class NoRecovery final : public rocksdb::EventListener {
 public:
  void OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status /*error*/,
                            bool* recover) override {
    *recover = false;
  }
};

absl::Status InUse(const std::filesystem::path& directory) {
  return FailedPrecondition("the store in {} is in use; if reeld has it, ask reeld instead",
                            directory.string());
}

// A store that is there but lacks a file, or has one that makes no sense, is damaged.
absl::Status OfOpening(const std::filesystem::path& directory, const rocksdb::Status& status) {
  const std::string text = status.ToString();
  if (status.IsIOError() && text.find("/LOCK") != std::string::npos &&
      text.find(" lock ") != std::string::npos)
    return InUse(directory);
  if (status.IsPathNotFound() || status.IsNotFound() || status.IsInvalidArgument())
    return DataLoss("{}", text);
  return Converted(status);
}

rocksdb::Options SettingsFor(const DatabaseOptions& options) {
  rocksdb::Options settings;
  if (options.env != nullptr) settings.env = options.env;
  settings.info_log = std::make_shared<NoLog>();
  settings.db_host_id.clear();  // Or every table would name the machine.
  settings.listeners.push_back(std::make_shared<NoRecovery>());
  settings.max_bgerror_resume_count = 0;
  settings.avoid_flush_during_shutdown = true;
  // The default opens a log that is damaged in the middle, and silently drops all that follows.
  settings.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  settings.allow_fallocate = false;
  settings.stats_dump_period_sec = settings.stats_persist_period_sec = 0;

  constexpr int kWriteBuffers = 4;
  settings.max_write_buffer_number = kWriteBuffers;
  // More of the journal has then been trimmed by the time that it would be written to a table.
  settings.min_write_buffer_number_to_merge = 2;
  settings.write_buffer_size =
      std::min<size_t>(options.memory_bytes * 2 / 3 / kWriteBuffers, 64 << 20);
  settings.allow_concurrent_memtable_write = false;
  // Or else a commit's sync waits behind a whole table's.
  settings.bytes_per_sync = 1 << 20;
  settings.strict_bytes_per_sync = true;
  // Deleting a large file at one go stalls syncs too, on a disk that is told of what is freed.
  settings.sst_file_manager.reset(rocksdb::NewSstFileManager(
      settings.env, settings.info_log, /*trash_dir=*/"", /*rate_bytes_per_sec=*/400 << 20,
      /*delete_existing_trash=*/true, /*status=*/nullptr, /*max_trash_db_ratio=*/2,
      /*bytes_max_delete_chunk=*/4 << 20));
  settings.level_compaction_dynamic_level_bytes = true;
  // Payloads do not compress, so only data that has come to rest is worth the attempt.
  settings.compression = rocksdb::kNoCompression;
  settings.bottommost_compression = rocksdb::kZSTD;

  // Indexes live in the cache, in small parts, so that memory does not grow with what is stored.
  rocksdb::BlockBasedTableOptions tables;
  tables.block_cache =
      rocksdb::NewLRUCache(options.memory_bytes - kWriteBuffers * settings.write_buffer_size,
                           /*num_shard_bits=*/2);
  tables.cache_index_and_filter_blocks = true;
  // These are the defaults, which bad_blocks.cc relies on.
  tables.format_version = 5;
  tables.checksum = rocksdb::kXXH3;
  tables.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  settings.table_factory.reset(rocksdb::NewBlockBasedTableFactory(tables));
  settings.max_open_files = options.open_files;
  return settings;
}

// Files that are waiting their turn to be deleted would otherwise stay until the next opening.
void EmptyTrash(rocksdb::Env& env, const std::filesystem::path& files) {
  std::vector<std::string> names;
  env.GetChildren(files, &names);
  for (const std::string& name : names) {
    if (name.ends_with(".trash")) env.DeleteFile(files / name);
  }
}

absl::Status Walk(rocksdb::Iterator& it, size_t prefix, bool forward,
                  const Database::Visitor& visit) {
  while (it.Valid() && visit(it.key().ToStringView().substr(prefix), it.value().ToStringView()))
    forward ? it.Next() : it.Prev();
  return Converted(it.status());
}

}  // namespace

Batch::Batch() = default;
Batch::~Batch() = default;

rocksdb::WriteBatch& Batch::changes() {
  if (changes_ == nullptr) changes_ = std::make_unique<rocksdb::WriteBatch>();
  return *changes_;
}

// These fail only past 4 GB.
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
  rocksdb::FileLock* lock = nullptr;  // Reading alone would not take it.
  std::set<const rocksdb::Snapshot*> snapshots;
};

absl::StatusOr<std::shared_ptr<Database>> Database::Open(const std::filesystem::path& directory,
                                                         const DatabaseOptions& options) {
  REEL_ASSIGN_OR_RETURN(const uint64_t format, CheckFormat(directory));
  const bool exists = format != 0;
  if (!exists && !options.create) return NotFound("there is no store in {}", directory.string());
  REEL_RETURN_IF_ERROR(MakeFolder(directory));

  rocksdb::Options settings = SettingsFor(options);
  // Or else, having lost one small file, RocksDB would start afresh and delete the rest.
  settings.create_if_missing = !exists;
  REEL_ASSIGN_OR_RETURN(const std::vector<Hole> holes, ReadHoles(directory));
  settings.disable_auto_compactions = !holes.empty();
  auto handle = std::make_shared<Handle>();
  handle->files = FilesOf(directory);
  REEL_RETURN_IF_ERROR(
      OfOpening(directory, rocksdb::DB::Open(settings, FilesOf(directory), &handle->db)));
  handle->env = settings.env;
  if (!holes.empty()) REEL_RETURN_IF_ERROR(RewriteTables(*handle->db, holes));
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
  REEL_RETURN_IF_ERROR(OfOpening(
      directory, rocksdb::Env::Default()->LockFile(FilesOf(directory) / "LOCK", &handle->lock)));

  rocksdb::Options settings = SettingsFor({});
  settings.max_open_files = -1;  // Each is opened now, so one that cannot be is found now.
  const auto open = [&](const std::filesystem::path& files) {
    return OfOpening(directory, rocksdb::DB::OpenForReadOnly(settings, files, &handle->db));
  };
  absl::Status status = open(FilesOf(directory));
  damage.Update(status);
  settings.wal_recovery_mode = rocksdb::WALRecoveryMode::kSkipAnyCorruptedRecords;
  if (absl::IsDataLoss(status)) status = open(FilesOf(directory));
  if (absl::IsDataLoss(status)) {
    std::error_code error;
    create_directories(scratch, error);
    permissions(scratch, std::filesystem::perms::owner_all, error);
    copy(
        FilesOf(directory), scratch,
        std::filesystem::copy_options::create_hard_links | std::filesystem::copy_options::recursive,
        error);
    if (error)
      return FailedPrecondition("cannot link the store's files into {}: {}", scratch.string(),
                                error.message());
    remove(scratch / "LOCK", error);
    REEL_RETURN_IF_ERROR(Converted(rocksdb::RepairDB(scratch, settings)));
    status = open(scratch);
  }
  REEL_RETURN_IF_ERROR(status);
  return std::shared_ptr<Database>(new Database(std::move(handle)));
}

absl::StatusOr<uint64_t> Database::FreeBytes(const std::filesystem::path& directory,
                                             const DatabaseOptions& options) {
  uint64_t bytes = 0;
  REEL_RETURN_IF_ERROR(Converted((options.env != nullptr ? options.env : rocksdb::Env::Default())
                                     ->GetFreeSpace(directory, &bytes)));
  return bytes;
}

void Database::Close() {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Handle> last = std::move(handle_);
  lock.unlock();
  if (last == nullptr) return;
  last->db->DisableManualCompaction();
  while (last.use_count() > 1) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

absl::StatusOr<std::shared_ptr<Database::Handle>> Database::Hold() const {
  const std::lock_guard lock(mutex_);
  if (handle_ == nullptr) return Unavailable("the store is being opened again");
  return handle_;
}

absl::StatusOr<std::optional<std::string>> Database::Get(std::string_view key) const {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Handle> handle, Hold());
  std::string value;
  const rocksdb::Status status = handle->db->Get({}, key, &value);
  if (status.IsNotFound()) return std::nullopt;
  REEL_RETURN_IF_ERROR(Converted(status));
  return value;
}

absl::Status Database::Scan(std::string_view prefix, std::string_view from, Direction direction,
                            const Visitor& visit) const {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Handle> handle, Hold());
  const std::string past = keys::Past(prefix);
  const rocksdb::Slice lower(prefix);
  const rocksdb::Slice upper(past);
  rocksdb::ReadOptions options;
  options.iterate_lower_bound = &lower;
  options.iterate_upper_bound = &upper;
  const std::unique_ptr<rocksdb::Iterator> it(handle->db->NewIterator(options));
  const std::string start = std::string(prefix).append(from);
  const bool forward = direction == Direction::kForward;
  forward ? it->Seek(start) : it->SeekForPrev(start);
  return Walk(*it, prefix.size(), forward, visit);
}

// This build of RocksDB aborts if a log that has failed is written to again.
absl::Status Database::Change(const std::function<absl::Status(Handle&)>& change) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Handle> handle, Hold());
  REEL_RETURN_IF_ERROR(failure());
  absl::Status status = change(*handle);
  if (status.ok()) return status;
  const std::lock_guard lock(mutex_);
  return failure_ = Unavailable("{}", Message(status));
}

absl::Status Database::failure() const {
  const std::lock_guard lock(mutex_);
  return failure_;
}

absl::Status Database::Write(Batch& batch, Durability durability) {
  const std::unique_ptr<rocksdb::WriteBatch> changes = std::move(batch.changes_);
  if (changes == nullptr) return absl::OkStatus();
  rocksdb::WriteOptions options;
  options.sync = durability == Durability::kSynced;
  options.disableWAL = durability == Durability::kEventual;
  return Change(
      [&](Handle& handle) { return Converted(handle.db->Write(options, changes.get())); });
}

absl::Status Database::Flush() {
  return Change([](Handle& handle) { return Converted(handle.db->Flush({})); });
}

absl::Status Database::Compact(std::string_view from, std::string_view past) {
  const rocksdb::Slice lower(from);
  const rocksdb::Slice upper(past);
  rocksdb::CompactRangeOptions options;
  options.exclusive_manual_compaction = false;
  // A file that is merely moved to the last level keeps what was deleted, and is not compressed.
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  return Change(
      [&](Handle& handle) { return Converted(handle.db->CompactRange(options, &lower, &upper)); });
}

Database::Snapshot::Snapshot(std::shared_ptr<const Database> database)
    : database_(std::move(database)) {
  const std::lock_guard lock(database_->mutex_);
  if (Handle* handle = database_->handle_.get())
    handle->snapshots.insert(instant_ = handle->db->GetSnapshot());
}

Database::Snapshot::~Snapshot() {
  const std::lock_guard lock(database_->mutex_);
  if (Handle* handle = database_->handle_.get()) {
    handle->snapshots.erase(instant_);
    handle->db->ReleaseSnapshot(instant_);
  }
}

absl::Status Database::Snapshot::Scan(std::string_view from, const Visitor& visit) const {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Handle> handle, database_->Hold());
  rocksdb::ReadOptions options;
  options.snapshot = instant_;
  options.fill_cache = false;
  const std::unique_ptr<rocksdb::Iterator> it(handle->db->NewIterator(options));
  it->Seek(from);
  return Walk(*it, 0, /*forward=*/true, visit);
}

}  // namespace reel
