// A whole store as one file, taken while it runs. It holds every key as it stood at one instant,
// and then the journal's commits as more keys. That is a state that a crash could have left, so the
// restored store recovers as from one.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "internal/store.pb.h"
#include "storage/db/database.h"
#include "storage/db/journal_segments.h"

namespace reel {

// For one thread at a time.
class Backup {
 public:
  struct JournalPart {
    CommitReader commits;
    uint64_t start = 0;           // The commits before this position are left out.
    uint64_t end = 0;             // The snapshot may have the effect of any record before this one.
    std::shared_ptr<void> claim;  // It keeps the segments from being freed.
  };

  Backup(std::unique_ptr<Database::Snapshot> snapshot, JournalPart journal)
      : snapshot_(std::move(snapshot)), journal_(std::move(journal)) {}

  // Requires: Next has not been called.
  void set_origin(internal::BackupOrigin origin) { origin_ = std::move(origin); }

  // Returns the file's next bytes, up to a megabyte of them. Requires: !done().
  absl::StatusOr<std::string> Next();
  bool done() const { return read_all_ && unsent_.empty(); }

 private:
  absl::Status ReadPage();
  absl::Status AddKeys(internal::BackupPage& page);
  absl::Status AddCommits(internal::BackupPage& page);

  std::unique_ptr<Database::Snapshot> snapshot_;  // Null once all its keys have been read.
  JournalPart journal_;                           // Its start moves on as it is read.
  internal::BackupOrigin origin_;
  std::string next_key_;
  uint64_t pages_ = 0;
  bool read_all_ = false;
  std::string unsent_;
};

}  // namespace reel
