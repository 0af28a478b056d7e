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
// never synced itself, so it may be behind, in which case some losses go undetected.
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
  const auto replay_commit = [&](std::string_view key, std::string_view value) {
    const uint64_t position = keys::Number(key);
    if (skip_lost) end_ = position;
    if (position != end_) {
      status = lost_before(position);
    } else if (!ParseQuietly(value, commit)) {
      status = DataLoss("its journal is damaged");
    } else {
      status = apply(commit, position);
    }
    AddCommit(end_ + commit.records_size());
    return status.ok();
  };
  REEL_RETURN_IF_ERROR(
      database_.Scan(keys::kJournal, keys::Join("", end_), Direction::kForward, replay_commit));

  const uint64_t reached = Reached(directory_);
  if (skip_lost) {
    // The last commits may be among the lost, and no position may be used twice.
    constexpr uint64_t kMoreThanAnyCommit = 1 << 30;
    AddCommit(std::max(end_, reached) + kMoreThanAnyCommit);
  }
  REEL_RETURN_IF_ERROR(status);
  return end_ < reached ? lost_before(reached) : absl::OkStatus();
}

void Journal::AddCommit(uint64_t new_end) {
  commits_.push_back(end_);
  end_ = new_end;
}

absl::Status Journal::Append(const internal::Commit& records) {
  const std::string reached = keys::Join("", end_, ~end_);
  std::ignore = pwrite(reached_file_, reached.data(), reached.size(), 0);
  records.SerializeToString(&buffer_);
  Batch batch;
  batch.Put(keys::Join(keys::kJournal, end_), buffer_);
  REEL_RETURN_IF_ERROR(database_.Write(batch, Database::Durability::kSynced));
  AddCommit(end_ + records.records_size());
  return absl::OkStatus();
}

absl::Status Journal::Trim(uint64_t position) {
  const auto end_of_first = [&] { return commits_.size() > 1 ? commits_[1] : end_; };
  if (commits_.empty() || end_of_first() > position) return absl::OkStatus();
  Batch batch;
  while (!commits_.empty() && end_of_first() <= position) {
    batch.Delete(keys::Join(keys::kJournal, commits_.front()));
    commits_.pop_front();
  }
  batch.Put(keys::kJournalStart, keys::Join("", commits_.empty() ? end_ : commits_.front()));
  return database_.Write(batch);
}

}  // namespace reel
