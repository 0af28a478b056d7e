// The store's write-ahead log: the records whose effect may not be on disk yet. A commit costs one
// key and one sync, however many matches it touches. A record's position is the count of the
// records before it.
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

  // Call this before any other method. It gives `apply` each commit in order, with the position of
  // its first record. It fails if a commit is missing, unless `skip_lost` is set. In that case the
  // caller must afterwards trim the whole journal.
  absl::Status Replay(const std::function<absl::Status(const internal::Commit&, uint64_t)>& apply,
                      bool skip_lost);

  uint64_t end() const { return end_; }
  // The records are on disk when this returns.
  absl::Status Append(const internal::Commit& records);
  // Deletes the commits that lie wholly before this position.
  absl::Status Trim(uint64_t position);

  // A position that the journal in this directory is known to have reached, or else 0.
  static uint64_t Reached(const std::filesystem::path& directory);

 private:
  // Adds a commit that starts at end(), and moves end() to `new_end`.
  void AddCommit(uint64_t new_end);

  Database& database_;
  const std::filesystem::path directory_;
  int reached_file_;
  std::deque<uint64_t> commits_;  // The position at which each starts.
  uint64_t end_ = 0;
  std::string buffer_;  // Kept from one append to the next, to save allocating it.
};

}  // namespace reel
