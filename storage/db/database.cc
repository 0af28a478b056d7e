#include "storage/db/database.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <thread>

#include "absl/functional/function_ref.h"
#include "rocksdb/db.h"
#include "rocksdb/env.h"
#include "rocksdb/write_batch.h"

#include "core/base/status.h"
#include "storage/db/bad_blocks.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"
#include "storage/db/large_values.h"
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

// These are given whole keys, and references in place of large values.
using RawVisitor = absl::FunctionRef<bool(std::string_view key, std::string_view value)>;

absl::Status VisitIterator(rocksdb::Iterator& it, Direction direction, RawVisitor visit) {
  while (it.Valid()) {
    if (!visit(it.key().ToStringView(), it.value().ToStringView())) break;
    if (direction == Direction::kForward) {
      it.Next();
    } else {
      it.Prev();
    }
  }
  return FromRocksDb(it.status());
}

absl::Status ScanRaw(rocksdb::DB& db, std::string_view prefix, std::string_view from,
                     Direction direction, RawVisitor visit) {
  const std::string past = keys::PrefixEnd(prefix);
  const rocksdb::Slice lower(prefix);
  const rocksdb::Slice upper(past);
  rocksdb::ReadOptions options;
  options.iterate_lower_bound = &lower;
  options.iterate_upper_bound = &upper;
  const std::unique_ptr<rocksdb::Iterator> it(db.NewIterator(options));
  const std::string start = std::string(prefix).append(from);
  if (direction == Direction::kForward) {
    it->Seek(start);
  } else {
    it->SeekForPrev(start);
  }
  return VisitIterator(*it, direction, visit);
}

absl::StatusOr<std::optional<std::string>> GetRaw(rocksdb::DB& db, std::string_view key) {
  std::string value;
  const rocksdb::Status status = db.Get({}, key, &value);
  if (status.IsNotFound()) return std::nullopt;
  REEL_RETURN_IF_ERROR(FromRocksDb(status));
  return value;
}

absl::Status WriteUnlogged(rocksdb::DB& db, rocksdb::WriteBatch& changes) {
  rocksdb::WriteOptions options;
  options.disableWAL = true;
  return FromRocksDb(db.Write(options, &changes));
}

}  // namespace

struct Database::Handle {
  Handle(const std::filesystem::path& directory, const DatabaseOptions& options)
      : files(FilesOf(directory)),
        large_value_bytes(options.large_value_bytes),
        large_values(DiskOf(options), directory) {}

  ~Handle() {
    for (const rocksdb::Snapshot* snapshot : snapshots) db->ReleaseSnapshot(snapshot);
    delete db;
    if (is_writable) EmptyTrash(*large_values.disk_for_tables(), files);
    if (lock != nullptr) rocksdb::Env::Default()->UnlockFile(lock);
    GiveToOwnerOf(files.parent_path(), files);
  }

  // Reads the value that a reference stands for.
  absl::Status Resolve(std::string_view key, std::string_view reference, std::string& value) const {
    absl::Status status = large_values.Read(key, reference, value);
    if (!absl::IsDataLoss(status)) return status;
    const bool is_current = GetRaw(*db, key).value_or(std::string(reference)) == reference;
    return is_current ? status : Unavailable("what was being read has just been deleted");
  }

  // Runs a scan, and gives `visit` each value in full.
  absl::Status Visit(absl::FunctionRef<absl::Status(RawVisitor)> scan, size_t prefix_size,
                     const Visitor& visit) const {
    absl::Status status;
    std::string large;
    REEL_RETURN_IF_ERROR(scan([&](std::string_view key, std::string_view value) {
      if (!LargeValues::IsReference(key, value)) return visit(key.substr(prefix_size), value);
      status = Resolve(key, value, large);
      return status.ok() && visit(key.substr(prefix_size), large);
    }));
    return status;
  }

  // Those of deleted values, and those whose references a crash has lost.
  absl::StatusOr<std::set<std::filesystem::path>> UnusedFilesIn(const std::string& group) {
    MutexLock no_writes(writing);
    REEL_ASSIGN_OR_RETURN(std::set<std::filesystem::path> unused, large_values.FilesIn(group));
    no_writes.unlock();
    const auto keep = [&](std::string_view key, std::string_view value) {
      if (LargeValues::IsReference(key, value)) unused.erase(large_values.FileOf(key, value));
      return true;
    };
    REEL_RETURN_IF_ERROR(ScanRaw(*db, group, "", Direction::kForward, keep));
    return unused;
  }

  const std::filesystem::path files;
  const size_t large_value_bytes;
  LargeValues large_values;
  // Held from when a large value's file is written until RocksDB has the reference.
  Mutex writing;
  rocksdb::DB* db = nullptr;
  bool is_writable = false;
  std::atomic<bool> has_flushed = false;
  rocksdb::FileLock* lock = nullptr;  // Taken by OpenDamaged, since a read-only open takes none.
  std::set<const rocksdb::Snapshot*> snapshots;
};

absl::StatusOr<std::shared_ptr<Database>> Database::Open(const std::filesystem::path& directory,
                                                         const DatabaseOptions& options) {
  REEL_ASSIGN_OR_RETURN(const uint64_t format, CheckFormat(directory));
  const bool exists = format != 0;
  if (!exists && !options.create) return NotFound("there is no store in {}", directory.string());
  REEL_RETURN_IF_ERROR(CreateStoreFolder(directory));

  auto handle = std::make_shared<Handle>(directory, options);
  rocksdb::Options settings = MakeRocksDbOptions(options, handle->large_values.disk_for_tables());
  // Otherwise, if one small file were lost, RocksDB would start afresh and delete the rest.
  settings.create_if_missing = !exists;
  REEL_ASSIGN_OR_RETURN(const std::vector<LostRange> lost_ranges, ReadLostRanges(directory));
  settings.disable_auto_compactions = !lost_ranges.empty();
  REEL_RETURN_IF_ERROR(
      FromOpenStatus(directory, rocksdb::DB::Open(settings, FilesOf(directory), &handle->db)));
  handle->is_writable = true;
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
  auto handle = std::make_shared<Handle>(directory, DatabaseOptions());
  REEL_RETURN_IF_ERROR(FromOpenStatus(
      directory, rocksdb::Env::Default()->LockFile(FilesOf(directory) / "LOCK", &handle->lock)));

  rocksdb::Options settings = MakeRocksDbOptions({}, rocksdb::Env::Default());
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
  uint64_t bytes = 0;
  REEL_RETURN_IF_ERROR(FromRocksDb(DiskOf(options).GetFreeSpace(directory, &bytes)));
  return bytes;
}

void Database::LowerBackgroundPriority() {
  for (const rocksdb::Env::Priority pool : {rocksdb::Env::HIGH, rocksdb::Env::LOW}) {
    rocksdb::Env::Default()->LowerThreadPoolCPUPriority(pool, rocksdb::CpuPriority::kIdle);
    rocksdb::Env::Default()->LowerThreadPoolIOPriority(pool);
  }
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
  REEL_ASSIGN_OR_RETURN(std::optional<std::string> value, GetRaw(*handle->db, key));
  if (!value || !LargeValues::IsReference(key, *value)) return value;
  std::string large;
  REEL_RETURN_IF_ERROR(handle->Resolve(key, *value, large));
  return large;
}

absl::Status Database::Scan(std::string_view prefix, std::string_view from, Direction direction,
                            const Visitor& visit) const {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Handle> handle, AcquireHandle());
  const auto scan = [&](RawVisitor raw) {
    return ScanRaw(*handle->db, prefix, from, direction, raw);
  };
  return handle->Visit(scan, prefix.size(), visit);
}

absl::StatusOr<std::optional<std::string>> Database::FirstKey(std::string_view prefix,
                                                              std::string_view from,
                                                              Direction direction) const {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Handle> handle, AcquireHandle());
  std::optional<std::string> first;
  const auto take = [&](std::string_view key, std::string_view /*value*/) {
    first = key.substr(prefix.size());
    return false;
  };
  REEL_RETURN_IF_ERROR(ScanRaw(*handle->db, prefix, from, direction, take));
  return first;
}

// This build of RocksDB can abort if it is written to after a failure.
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

// The statuses of a WriteBatch are ignored, since it fails only past 4 GB.
absl::Status Database::Write(Batch& batch) {
  if (batch.changes_.empty()) return absl::OkStatus();
  return RunWrite([changes = std::exchange(batch.changes_, {})](Handle& handle) {
    const MutexLock lock(handle.writing);
    rocksdb::WriteBatch written;
    std::set<std::string_view> groups_to_free;
    for (const auto& [kind, key, value] : changes) {
      const std::string_view group = LargeValues::GroupOf(key);
      if (kind != Batch::Change::kPut && !group.empty()) groups_to_free.insert(group);
      if (kind == Batch::Change::kDelete) {
        written.Delete(key);
      } else if (kind == Batch::Change::kDeleteRange) {
        written.DeleteRange(key, value);
      } else if (group.empty() || value.size() < handle.large_value_bytes) {
        written.Put(key, value);
      } else {
        REEL_ASSIGN_OR_RETURN(const std::string reference, handle.large_values.Write(key, value));
        written.Put(key, reference);
        // The journal is replayed before the first flush, so this may replace a file that was lost.
        if (!handle.has_flushed) groups_to_free.insert(group);
      }
    }
    for (const std::string_view group : groups_to_free) {
      if (!handle.large_values.HasFolder(group)) continue;
      written.Put(std::string(keys::kToFree).append(group),
                  keys::Join("", handle.db->GetLatestSequenceNumber()));
    }
    return WriteUnlogged(*handle.db, written);
  });
}

absl::Status Database::FreeLargeValues() {
  std::map<std::string, std::string> marks;  // By group.
  REEL_RETURN_IF_ERROR(Scan(keys::kToFree, [&](std::string_view group, std::string_view mark) {
    marks.emplace(group, mark);
    return true;
  }));
  if (marks.empty()) return absl::OkStatus();

  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Handle> open, AcquireHandle());
  std::map<std::string, std::set<std::filesystem::path>> unused;  // By group.
  for (const auto& [group, mark] : marks) {
    const absl::StatusOr<std::set<std::filesystem::path>> files = open->UnusedFilesIn(group);
    // Damage hides which of a group's files are still needed, so they all stay.
    REEL_RETURN_IF_ERROR(IgnoreDataLoss(files.status()));
    if (files.ok() && !files->empty()) unused[group] = *files;
  }
  if (const MutexLock lock(mutex_); !open->snapshots.empty()) return absl::OkStatus();
  if (!unused.empty()) REEL_RETURN_IF_ERROR(Flush());  // Or a crash could bring references back.
  for (const auto& [group, files] : unused) {
    REEL_RETURN_IF_ERROR(open->large_values.Delete(group, files));
  }

  // A mark that has been written again in the meantime stays for the next call.
  return RunWrite([&](Handle& handle) {
    const MutexLock lock(handle.writing);
    rocksdb::WriteBatch written;
    for (const auto& [group, mark] : marks) {
      const std::string key = std::string(keys::kToFree).append(group);
      if (GetRaw(*handle.db, key).value_or(std::nullopt) == mark) written.Delete(key);
    }
    return WriteUnlogged(*handle.db, written);
  });
}

absl::Status Database::Flush() {
  return RunWrite([](Handle& handle) {
    handle.has_flushed = true;
    return FromRocksDb(handle.db->Flush({}));
  });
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
  const auto scan = [&](RawVisitor raw) { return VisitIterator(*it, Direction::kForward, raw); };
  return handle->Visit(scan, /*prefix_size=*/0, visit);
}

struct Database::Scanner::Iterator {
  explicit Iterator(std::shared_ptr<Handle> acquired) : handle(std::move(acquired)) {
    rocksdb::ReadOptions options;
    options.iterate_upper_bound = &bound;
    it.reset(handle->db->NewIterator(options));
  }

  // RocksDB reads the bound again at each seek.
  void Seek(std::string_view prefix, std::string_view from) {
    past = keys::PrefixEnd(prefix);
    bound = past;
    it->Seek(std::string(prefix).append(from));
  }

  const std::shared_ptr<Handle> handle;
  std::string past;
  rocksdb::Slice bound;
  std::unique_ptr<rocksdb::Iterator> it;
};

Database::Scanner::Scanner(const Database& database) : database_(database) {}
Database::Scanner::~Scanner() = default;

absl::Status Database::Scanner::Scan(std::string_view prefix, std::string_view from,
                                     const Visitor& visit) {
  if (iterator_ == nullptr) {
    REEL_ASSIGN_OR_RETURN(std::shared_ptr<Handle> handle, database_.AcquireHandle());
    iterator_ = std::make_unique<Iterator>(std::move(handle));
  }
  iterator_->Seek(prefix, from);
  const auto scan = [&](RawVisitor raw) {
    return VisitIterator(*iterator_->it, Direction::kForward, raw);
  };
  return iterator_->handle->Visit(scan, prefix.size(), visit);
}

}  // namespace reel
