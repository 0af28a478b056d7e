// The store's write-ahead log: the records whose effect may not be on disk yet. RocksDB's own log
// is not used. A commit costs one append and one sync, however many matches it touches.
//
// A record's position is the count of the records before it. The log is a series of segment files,
// each named by the position at which it starts. The database says where replaying must start, and
// a segment is deleted once that is past its end.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"

#include "core/port/mutex.h"
#include "internal/journal.pb.h"
#include "storage/db/backup.h"
#include "storage/db/database.h"

namespace rocksdb {
class WritableFile;
}

namespace reel {

// Any thread may call DeleteOldSegments and BackUp. The rest is for one thread at a time.
class Journal {
 public:
  using Applier = std::function<absl::Status(const internal::Record& record, uint64_t position)>;

  Journal(std::shared_ptr<Database> database, std::filesystem::path directory,
          const DatabaseOptions& options);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  // Gives `apply` each record in order, and fails if one is missing. The database has the effect of
  // a record just before position `applied`, so the journal must reach that far. `start_is_lost`
  // says that damage may have taken the key that says where to start.
  absl::Status Replay(const Applier& apply, uint64_t applied, bool start_is_lost);
  // Makes the database durable, and empties the journal. It must be called before the first Append.
  // Requires: the database has the effect of every record.
  absl::Status Clear();

  uint64_t end() const { return end_; }
  // The records are on disk when this returns.
  absl::Status Append(const internal::Commit& records);
  // Ends the current segment, so that it can be deleted without waiting until it is full.
  absl::Status StartSegment();
  // Says that the database has been given the effect of all the records before this position.
  // Requires: a commit starts there, or it is the end.
  absl::Status Trim(uint64_t position);

  // It waits for the database to be flushed, if there are any to delete.
  absl::Status DeleteOldSegments();
  absl::StatusOr<std::unique_ptr<Backup>> BackUp() const;

  // A position that the journal in this directory is known to have reached, or else 0.
  static uint64_t Reached(const std::filesystem::path& directory);

 private:
  absl::Status DeleteCommitsInDatabase();
  absl::Status DeleteSegment(const std::filesystem::path& path)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(deleting_);

  const std::shared_ptr<Database> database_;
  const std::filesystem::path directory_;
  rocksdb::Env& env_;
  const uint64_t max_segment_bytes_;
  const int reached_file_;

  uint64_t start_ = 0;
  std::atomic<uint64_t> end_ = 0;
  std::unique_ptr<rocksdb::WritableFile> segment_;
  uint64_t segment_bytes_ = 0;
  std::string buffer_;  // Kept from one append to the next, to save allocating it.

  mutable Mutex deleting_;  // Held while segments are deleted, or are opened for a backup.
  // Each backup that is under way has a copy.
  const std::shared_ptr<void> backups_ = std::make_shared<char>();
};

}  // namespace reel
