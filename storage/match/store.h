// Matches, their chunks and the index of their events.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "absl/status/statusor.h"

#include "internal/journal.pb.h"
#include "internal/store.pb.h"
#include "storage/db/backup.h"
#include "storage/db/database.h"
#include "storage/db/journal.h"
#include "storage/match/data_loss.h"
#include "storage/match/hot_match.h"
#include "storage/match/stored_view.h"

namespace reel {

struct StoreSettings {
  DatabaseOptions database;
  size_t hot_bytes = 256 << 20;      // For the newest chunks of live matches.
  std::shared_ptr<Archive> archive;  // Without it, archived chunks cannot be read.
};

// One thread at a time may call Apply, Tidy, DropKillCams, SkipSerials and Close. The rest may be
// called from any, at any time.
class Store {
 public:
  struct Outcome {
    absl::Status verdict;
    // Of the record's match, afterwards.
    bool live = false;
    Tick last_tick = -1;
    int new_gaps = 0;
  };

  // The lists of matches that wait for something, each in order of time.
  enum class Queue {
    kClosed,      // For retention, since they closed.
    kUnarchived,  // For their chunks to be archived, since they last changed.
    kOutdated,    // For the bucket to show a change, since it was made.
  };
  struct Candidate {
    std::string match;
    int64_t since_second = 0;
  };

  static absl::StatusOr<std::unique_ptr<Store>> Open(const std::filesystem::path& directory,
                                                     const StoreSettings& settings = {});
  ~Store() { Close(); }
  // Its views then fail as unavailable.
  void Close();

  // The only way in which a store changes. Journals the records in one synced write, applies them
  // in order, and says of each whether it was accepted. That depends on the store and the records
  // alone. If the call itself fails, nothing has been promised, and the store must be opened again.
  absl::StatusOr<std::vector<Outcome>> Apply(const internal::Commit& commit);
  // Seals the matches that have waited since before this time, and shortens the journal.
  absl::Status Tidy(int64_t received_before_ms = std::numeric_limits<int64_t>::max());
  // Of the matches that have not been live since before this time.
  absl::Status DropKillCams(int64_t closed_before_ms);

  // For salvage, which gives each match the serial that it had. The next is higher than this.
  void SkipSerials(uint64_t last);

  // These two are for the thread that applies.
  const internal::Totals& totals() const { return totals_; }
  uint64_t position() const { return journal_.end(); }  // The count of all records so far.

  absl::StatusOr<std::unique_ptr<StoredView>> View(const std::string& match) const;

  // Whether the match is live and small, so that a kill cam of it is quick and needs no disk.
  bool IsLight(const std::string& match) const;
  // It may say false when it cannot tell from memory.
  bool IsLiveBefore(const std::string& match, Tick tick) const;
  // Visits matches, newest first, for as long as `visit` returns true: all of them, or those whose
  // roster or indexed events name `player`. It is given a `from` that would start with that match.
  absl::Status Browse(
      const std::string& player, const std::string& from,
      const std::function<bool(std::string_view from, const v1::Header& listing)>& visit) const;
  absl::StatusOr<std::vector<std::string>> LiveMatches() const;
  absl::StatusOr<std::optional<Candidate>> Oldest(
      Queue queue, const std::function<bool(std::string_view match)>& skip = nullptr) const;
  // To the bad blocks that were emptied just before it was opened.
  const Losses& losses() const { return losses_; }
  // It has all of a match that is not live.
  const Database& database() const { return *database_; }
  std::unique_ptr<Backup> BackUp() const { return std::make_unique<Backup>(database_); }

  // Gives back the space of what has been deleted, which can take a while.
  absl::Status Reclaim();

  uint64_t stored_bytes() const { return stored_bytes_; }  // Of all its matches, archived or not.
  uint64_t expirable_bytes() const { return expirable_bytes_; }  // Of those in Queue::kClosed.

  // A store that comes from a backup may be behind its bucket. Until it has caught up, this gives
  // the time of the backup.
  std::optional<int64_t> restored_from_ms() const;
  absl::Status MarkRestored();
  absl::Status MarkCaughtUp();

 private:
  struct Written {
    std::shared_ptr<HotMatch> match;
    // Of the first record since it was last sealed.
    std::optional<uint64_t> position;
    int64_t received_ms = 0;
  };

  Store(std::shared_ptr<Database> database, const std::filesystem::path& directory,
        const StoreSettings& settings);

  absl::Status Recover(const std::filesystem::path& directory);
  void ForgetHotMatches();  // What they have not sealed is left to the journal.
  absl::StatusOr<Outcome> Apply(const internal::Record& record, uint64_t position);
  absl::StatusOr<Outcome> Apply(const internal::Record& record, uint64_t position,
                                Written& written);
  absl::Status Seal(Written& written, Batch& batch);

  const std::shared_ptr<Database> database_;
  const std::shared_ptr<HotMatches> hot_ = std::make_shared<HotMatches>();
  const size_t hot_limit_;
  const std::shared_ptr<Archive> archive_;
  Journal journal_;
  std::unordered_map<std::string, Written> written_;  // The same as are hot.
  internal::Totals totals_;
  Losses losses_;
  bool moved_ = false;  // Its place in the log has, since it was last tidied.
  bool sound_ = false;  // Memory has all that the journal has.
  std::atomic<uint64_t> stored_bytes_ = 0;
  std::atomic<uint64_t> expirable_bytes_ = 0;
  std::atomic<size_t> hot_bytes_ = 0;
};

}  // namespace reel
