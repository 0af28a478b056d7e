#include "storage/db/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/port/input_bytes.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

// RocksDB cannot tell a log that was cut short, or damaged near its end, from one whose last write
// a crash tore. This file can: it holds a position that has been synced, and its complement. It is
// never synced itself, so it may lag, which only makes it say less.
std::filesystem::path ReachedFile(const std::filesystem::path& directory) {
  return FilesOf(directory) / "REACHED";
}

}  // namespace

Journal::Journal(Database& database, const std::filesystem::path& directory)
    : database_(database),
      directory_(directory),
      reached_file_(open(ReachedFile(directory).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0644)) {}

Journal::~Journal() { close(reached_file_); }

uint64_t Journal::Reached(const std::filesystem::path& directory) {
  const std::string bytes =
      ReadSmallFile(ReachedFile(directory), "", 2 * sizeof(uint64_t)).value_or("");
  return keys::Number(bytes) == ~keys::Number(bytes, 1) ? keys::Number(bytes) : 0;
}

absl::Status Journal::Replay(
    const std::function<absl::Status(const internal::Commit&, uint64_t)>& apply, bool skip_lost) {
  const auto lost_before = [&](uint64_t position) {
    return DataLoss("its journal has lost {} records", position - end_);
  };
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> start, database_.Get(keys::kJournalStart));
  end_ = keys::Number(start.value_or(""));
  absl::Status status;
  internal::Commit commit;
  REEL_RETURN_IF_ERROR(
      database_.Scan(keys::kJournal, keys::Join("", end_), Direction::kForward,
                     [&](std::string_view key, std::string_view value) {
                       if (skip_lost) end_ = keys::Number(key);
                       status = keys::Number(key) != end_      ? lost_before(keys::Number(key))
                                : !ParseQuietly(value, commit) ? DataLoss("its journal is damaged")
                                                               : apply(commit, end_);
                       commits_.push_back(std::exchange(end_, end_ + commit.records_size()));
                       return status.ok();
                     }));
  const uint64_t reached = Reached(directory_);
  if (skip_lost) {
    // Its last commits may be among the lost, and no position may be used twice.
    constexpr uint64_t kMoreThanAnyCommit = 1 << 30;
    commits_.push_back(std::exchange(end_, std::max(end_, reached) + kMoreThanAnyCommit));
  }
  return status.ok() && end_ < reached ? lost_before(reached) : status;
}

absl::Status Journal::Append(const internal::Commit& records) {
  const std::string reached = keys::Join("", end_, ~end_);
  std::ignore = pwrite(reached_file_, reached.data(), reached.size(), 0);
  records.SerializeToString(&bytes_);
  Batch batch;
  batch.Put(keys::Join(keys::kJournal, end_), bytes_);
  REEL_RETURN_IF_ERROR(database_.Write(batch, Database::Durability::kSynced));
  commits_.push_back(std::exchange(end_, end_ + records.records_size()));
  return absl::OkStatus();
}

absl::Status Journal::Trim(uint64_t position) {
  const auto end_of_first = [&] { return commits_.size() > 1 ? commits_[1] : end_; };
  if (commits_.empty() || end_of_first() > position) return absl::OkStatus();
  Batch batch;
  for (; !commits_.empty() && end_of_first() <= position; commits_.pop_front())
    batch.Delete(keys::Join(keys::kJournal, commits_.front()));
  batch.Put(keys::kJournalStart, keys::Join("", commits_.empty() ? end_ : commits_.front()));
  return database_.Write(batch);
}

}  // namespace reel
