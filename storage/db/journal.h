// The records that have been accepted but whose effect may not be on disk yet. A commit costs one
// key here, however many matches it touches. A record's position is the count of those before it.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>

#include "absl/status/status.h"

#include "internal/journal.pb.h"
#include "storage/db/database.h"

namespace reel {

// For one thread at a time.
class Journal {
 public:
  // The database must outlive it.
  Journal(Database& database, const std::filesystem::path& directory);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  // Comes first. Gives each commit in order, with its first record's position. It fails if any is
  // missing, unless it is told to skip those; all of the journal must then be trimmed.
  absl::Status Replay(const std::function<absl::Status(const internal::Commit&, uint64_t)>& apply,
                      bool skip_lost);

  uint64_t end() const { return end_; }
  // Synced before it returns.
  absl::Status Append(const internal::Commit& records);
  // Forgets the commits that lie wholly before this position.
  absl::Status Trim(uint64_t position);

  // A position that the journal in this directory is known to have reached, or else 0.
  static uint64_t Reached(const std::filesystem::path& directory);

 private:
  Database& database_;
  const std::filesystem::path directory_;
  int reached_file_;
  std::deque<uint64_t> commits_;
  uint64_t end_ = 0;
  std::string bytes_;
};

}  // namespace reel
