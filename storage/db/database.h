// A thin wrapper of RocksDB, with the few operations that the store needs.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "core/base/direction.h"
#include "core/port/mutex.h"

namespace rocksdb {
class Env;
class Snapshot;
}  // namespace rocksdb

namespace reel {

struct DatabaseOptions {
  bool create = true;
  size_t memory_bytes = 256 << 20;  // For write buffers and the cache of blocks.
  rocksdb::Env* env = nullptr;      // The disk; null for the real one.
  int open_files = 4096;
  size_t large_value_bytes = 64 << 10;  // From this size on, a value has a file of its own.
};

// Changes that are written atomically. For one thread at a time.
class Batch {
 public:
  void Put(std::string_view key, std::string value) {
    changes_.push_back({Change::kPut, std::string(key), std::move(value)});
  }
  void Delete(std::string_view key) { changes_.push_back({Change::kDelete, std::string(key)}); }
  // Requires: if the range has keys of one match's data or kill cams, it has no others.
  void DeleteRange(std::string_view from, std::string past) {
    if (from < past) changes_.push_back({Change::kDeleteRange, std::string(from), std::move(past)});
  }

 private:
  friend class Database;

  struct Change {
    enum Kind { kPut, kDelete, kDeleteRange } kind;
    std::string key;
    std::string value;  // Or the end of the range.
  };

  std::vector<Change> changes_;
};

// Safe to use from any thread.
class Database {
  struct Handle;

 public:
  // Returns whether to go on. It is given the key without the prefix.
  using Visitor = std::function<bool(std::string_view key, std::string_view value)>;

  // Every key, as it stood at one instant.
  class Snapshot {
   public:
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;
    explicit Snapshot(std::shared_ptr<const Database> database);
    ~Snapshot();

    absl::Status Scan(std::string_view from, const Visitor& visit) const;

   private:
    const std::shared_ptr<const Database> database_;
    const rocksdb::Snapshot* snapshot_ = nullptr;
  };

  // Scans forward again and again. A scan that starts near the last one is much cheaper than a new
  // one, since each table's block is still at hand. For one thread at a time, and not for keeping:
  // it sees no write after its first scan, and Close waits for it.
  class Scanner {
   public:
    explicit Scanner(const Database& database);
    ~Scanner();

    absl::Status Scan(std::string_view prefix, std::string_view from, const Visitor& visit);

   private:
    struct Iterator;

    const Database& database_;
    std::unique_ptr<Iterator> iterator_;  // Null until the first scan.
  };

  static absl::StatusOr<std::shared_ptr<Database>> Open(const std::filesystem::path& directory,
                                                        const DatabaseOptions& options);
  // Opens a damaged database to read what it can, and leaves its files as they are. If they need
  // repair, it works on hard links to them in `scratch`. `damage` is set to the reason why Open
  // would refuse the database, if there is one.
  static absl::StatusOr<std::shared_ptr<Database>> OpenDamaged(
      const std::filesystem::path& directory, const std::filesystem::path& scratch,
      absl::Status& damage);
  // The free space on the disk that holds the directory.
  static absl::StatusOr<uint64_t> FreeBytes(const std::filesystem::path& directory,
                                            const DatabaseOptions& options);
  // Has all flushes and compactions in this process give way to its other threads, both for the
  // processor and for the disk.
  static void LowerBackgroundPriority();
  // Waits for the operations that are under way. Later ones fail with Unavailable.
  void Close();

  absl::StatusOr<std::optional<std::string>> Get(std::string_view key) const;
  // Visits the keys with this prefix, starting at `prefix + from` or the nearest beyond it.
  absl::Status Scan(std::string_view prefix, std::string_view from, Direction direction,
                    const Visitor& visit) const;
  absl::Status Scan(std::string_view prefix, const Visitor& visit) const {
    return Scan(prefix, "", Direction::kForward, visit);
  }
  // The first key that Scan would visit. It does not read a large value.
  absl::StatusOr<std::optional<std::string>> FirstKey(std::string_view prefix,
                                                      std::string_view from,
                                                      Direction direction) const;

  // Empties the batch. Once a write has failed, all do, until the database is opened again. After a
  // crash, a database has its writes up to some point in their order, and at least to the last
  // Flush.
  absl::Status Write(Batch& batch);
  absl::Status failure() const;  // The error that has stopped writes, or else OK.
  absl::Status Flush();          // Makes every write durable.
  // Frees the disk space of the keys in this range that have been deleted.
  absl::Status Compact(std::string_view from, std::string_view past);
  // Frees that of the large values that have been deleted, unless a snapshot may need them. For one
  // thread at a time.
  absl::Status FreeLargeValues();

 private:
  explicit Database(std::shared_ptr<Handle> handle) : handle_(std::move(handle)) {}

  // The database stays open for as long as the caller keeps the handle.
  absl::StatusOr<std::shared_ptr<Handle>> AcquireHandle() const;
  // Runs `write`, unless an earlier one has failed.
  absl::Status RunWrite(const std::function<absl::Status(Handle&)>& write);

  mutable Mutex mutex_;
  std::shared_ptr<Handle> handle_ ABSL_GUARDED_BY(mutex_);  // Null once it is closed.
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace reel
