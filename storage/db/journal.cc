#include "storage/db/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <thread>

#include "rocksdb/env.h"

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/port/directory.h"
#include "core/port/input_bytes.h"
#include "storage/db/directory.h"
#include "storage/db/journal_segments.h"
#include "storage/db/keys.h"
#include "storage/db/rocksdb_options.h"
#include "storage/db/rocksdb_status.h"

namespace reel {
namespace {

// A log that was cut short, or damaged near its end, looks like one whose last write a crash tore.
// This file tells them apart: it holds a position that has been synced, and its complement. It is
// never synced itself, so it may be behind, in which case some losses go undetected.
std::filesystem::path ReachedFile(const std::filesystem::path& directory) {
  return FilesOf(directory) / "REACHED";
}

absl::StatusOr<uint64_t> ReadJournalStart(const Database& database) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> start, database.Get(keys::kJournalStart));
  return keys::Number(start.value_or(""));
}

}  // namespace

Journal::Journal(std::shared_ptr<Database> database, std::filesystem::path directory,
                 const DatabaseOptions& options)
    : database_(std::move(database)),
      directory_(std::move(directory)),
      env_(DiskOf(options)),
      // Deleting a segment takes a flush, which should have about a write buffer to flush.
      max_segment_bytes_(WriteBufferBytes(options)),
      reached_file_(open(ReachedFile(directory_).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0644)) {}

Journal::~Journal() { close(reached_file_); }

uint64_t Journal::Reached(const std::filesystem::path& directory) {
  const std::string bytes =
      ReadSmallFile(ReachedFile(directory), "", 2 * sizeof(uint64_t)).value_or("");
  const uint64_t synced = keys::Number(bytes) == ~keys::Number(bytes, 1) ? keys::Number(bytes) : 0;
  const std::vector<uint64_t> segments = ListSegments(directory).value_or(std::vector<uint64_t>());
  return segments.empty() ? synced : std::max(synced, segments.back());
}

absl::Status Journal::Replay(const Applier& apply, uint64_t applied, bool start_is_lost) {
  REEL_ASSIGN_OR_RETURN(const std::vector<uint64_t> segments, ListSegments(directory_));
  REEL_ASSIGN_OR_RETURN(start_, ReadJournalStart(*database_));
  end_ = start_is_lost && !segments.empty() ? std::max(start_, segments.front()) : start_;

  const auto lost_before = [&](uint64_t position) {
    return DataLoss("its journal has lost {} records", position - end_);
  };
  internal::Commit commit;
  const auto replay = [&](uint64_t position, std::string_view bytes) -> absl::Status {
    if (position > end_) return lost_before(position);
    if (position < end_) return absl::OkStatus();
    if (!ParseQuietly(bytes, commit)) return DataLoss("its journal is damaged");
    for (const internal::Record& record : commit.records()) {
      REEL_RETURN_IF_ERROR(apply(record, end_));
      ++end_;
    }
    return absl::OkStatus();
  };

  absl::Status status;
  REEL_RETURN_IF_ERROR(database_->Scan(keys::kJournal, [&](auto key, std::string_view bytes) {
    status = replay(keys::Number(key), bytes);
    return status.ok();
  }));
  REEL_RETURN_IF_ERROR(status);
  REEL_RETURN_IF_ERROR(VisitCommits(directory_, replay));

  const uint64_t reached = std::max(applied, Reached(directory_));
  return end_ < reached ? lost_before(reached) : absl::OkStatus();
}

// What was replayed may never have been synced. So it is flushed before a segment that starts after
// it is made, and before any of it can be acknowledged as a duplicate.
absl::Status Journal::Clear() {
  REEL_RETURN_IF_ERROR(Trim(end_));
  REEL_RETURN_IF_ERROR(DeleteCommitsInDatabase());
  REEL_RETURN_IF_ERROR(database_->Flush());
  REEL_RETURN_IF_ERROR(StartSegment());
  return DeleteOldSegments();
}

// A store has these if it has been restored from a backup, or is of a format before 4.
absl::Status Journal::DeleteCommitsInDatabase() {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> first,
                        database_->FirstKey(keys::kJournal, "", Direction::kForward));
  if (!first) return absl::OkStatus();
  Batch batch;
  batch.DeleteRange(keys::kJournal, keys::PrefixEnd(keys::kJournal));
  return database_->Write(batch);
}

absl::Status Journal::StartSegment() {
  if (segment_ != nullptr && segment_bytes_ == 0) return absl::OkStatus();
  rocksdb::EnvOptions options;
  options.allow_fallocate = false;
  // A segment of this name can exist already, but then it has no whole commit.
  const std::filesystem::path path = SegmentFile(directory_, end_);
  REEL_RETURN_IF_ERROR(FromRocksDb(env_.NewWritableFile(path, &segment_, options)));
  segment_bytes_ = 0;
  return SyncFolder(env_, FilesOf(directory_));
}

absl::Status Journal::Append(const internal::Commit& records) {
  if (segment_bytes_ >= max_segment_bytes_) REEL_RETURN_IF_ERROR(StartSegment());
  FrameCommit(end_, records, buffer_);
  REEL_RETURN_IF_ERROR(FromRocksDb(segment_->Append(buffer_)));
  REEL_RETURN_IF_ERROR(FromRocksDb(segment_->Sync()));
  // Only a restart or a backup reads it, so it should not push matches out of the page cache.
  constexpr uint64_t kCachedBytes = 512 << 10;
  const uint64_t uncached_bytes = segment_bytes_ / kCachedBytes * kCachedBytes;
  segment_bytes_ += buffer_.size();
  const uint64_t to_uncache = segment_bytes_ / kCachedBytes * kCachedBytes - uncached_bytes;
  if (to_uncache > 0) segment_->InvalidateCache(uncached_bytes, to_uncache);
  end_ += records.records_size();

  const std::string reached = keys::Join("", end(), ~end());
  std::ignore = pwrite(reached_file_, reached.data(), reached.size(), 0);
  return absl::OkStatus();
}

// A crash keeps the database's writes up to some point, so this key never gets ahead of the
// effects.
absl::Status Journal::Trim(uint64_t position) {
  if (position == start_) return absl::OkStatus();
  start_ = position;
  Batch batch;
  batch.Put(keys::kJournalStart, keys::Join("", position));
  return database_->Write(batch);
}

absl::Status Journal::DeleteOldSegments() {
  const MutexLock lock(deleting_);
  REEL_ASSIGN_OR_RETURN(const uint64_t start, ReadJournalStart(*database_));
  REEL_ASSIGN_OR_RETURN(const std::vector<uint64_t> segments, ListSegments(directory_));
  const auto is_old = [&](size_t i) { return i + 1 < segments.size() && segments[i + 1] <= start; };
  if (!is_old(0)) return absl::OkStatus();
  REEL_RETURN_IF_ERROR(database_->Flush());
  for (size_t i = 0; is_old(i); ++i) {
    REEL_RETURN_IF_ERROR(DeleteSegment(SegmentFile(directory_, segments[i])));
  }
  return absl::OkStatus();
}

// Freeing a large file all at once stalls syncs, on a disk that is told of freed blocks. So it is
// freed in steps, unless a backup may be reading it.
absl::Status Journal::DeleteSegment(const std::filesystem::path& path) {
  constexpr off_t kStepBytes = 1 << 20;
  constexpr std::chrono::milliseconds kPause(2);
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  absl::Status deleted = FromRocksDb(env_.DeleteFile(path));
  if (deleted.ok() && backups_.use_count() == 1) {
    for (off_t size = lseek(file, 0, SEEK_END) - kStepBytes; size > 0; size -= kStepBytes) {
      std::ignore = ftruncate(file, size);
      std::this_thread::sleep_for(kPause);
    }
  }
  close(file);
  return deleted;
}

// The snapshot comes first, so that the segments have every record whose effect is in it.
absl::StatusOr<std::unique_ptr<Backup>> Journal::BackUp() const {
  const MutexLock lock(deleting_);
  REEL_ASSIGN_OR_RETURN(const uint64_t start, ReadJournalStart(*database_));
  auto snapshot = std::make_unique<Database::Snapshot>(database_);
  const uint64_t end = end_;
  REEL_ASSIGN_OR_RETURN(CommitReader commits, CommitReader::Open(directory_));
  return std::make_unique<Backup>(std::move(snapshot),
                                  Backup::JournalPart{std::move(commits), start, end, backups_});
}

}  // namespace reel
