// A store holds matches, their chunks, and the indexes of their events and players.
//
// Every change is a record. Apply appends records to the journal, and then applies each to its
// match in memory. Where to look:
//
//   apply_record.cc       what each kind of record does
//   fence_writers.cc      which writer may write
//   duplicate_chunks.cc   chunks that are sent twice
//   core/model/gaps.cc    ticks that were lost
//   seal_windows.cc       moving a match's windows from memory to RocksDB
//   stored_view.cc        reading a match
//   storage/db/catalog_search.h   finding matches
//   storage/db/keys.h     the layout of the keys
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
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
  size_t hot_bytes = 384 << 20;      // For what is newest in live matches.
  std::shared_ptr<Archive> archive;  // Without it, archived chunks cannot be read.
};

// Only one thread at a time, the writing thread, may call Apply, Checkpoint, DropKillCams,
// SkipSerials, Close, totals and position. The rest may be called from any thread, at any time.
class Store {
 public:
  struct Outcome {
    absl::Status verdict;  // OK if the record was accepted, or else why it was refused.
    // The state of the record's match afterwards.
    bool live = false;
    Tick last_tick = -1;
    int new_gaps = 0;
    bool adds_to_feed = false;
  };

  // The queues of matches that wait for background work, each with the longest wait first.
  enum class Queue {
    kClosed,      // Waiting for retention, since they closed.
    kLinks,       // Waiting to be deleted, since they expired. That may be yet to come.
    kUnarchived,  // Waiting for their chunks to be archived, since they last changed.
    kOutdated,    // Waiting for the bucket to show a change, since that was made.
  };
  struct Candidate {
    std::string match;
    int64_t since_second = 0;
  };

  static absl::StatusOr<std::unique_ptr<Store>> Open(const std::filesystem::path& directory,
                                                     const StoreSettings& settings = {});
  ~Store() { Close(); }
  // From then on, its views fail with Unavailable.
  void Close();

  // The only way in which a store changes. Journals the records in one synced write, applies them
  // in order, and says of each whether it was accepted. That depends on the store and the records
  // alone. If the call itself fails, nothing has been promised, and the store must be opened again.
  absl::StatusOr<std::vector<Outcome>> Apply(const internal::Commit& commit);
  // Seals each match that has an unsealed record from before this time, and then trims from the
  // journal what no match needs any more.
  absl::Status Checkpoint(int64_t received_before_ms = std::numeric_limits<int64_t>::max());
  // Deletes the kill cams of the matches that have not been live since before this time.
  absl::Status DropKillCams(int64_t closed_before_ms);

  // Makes the next match's serial higher than `last`. Salvage uses this to give each match the
  // serial that it had.
  void SkipSerials(uint64_t last);

  const internal::Totals& totals() const { return totals_; }
  uint64_t position() const { return journal_.end(); }  // The count of all records so far.

  // Fails with NotFound if there is no such match.
  absl::StatusOr<std::unique_ptr<StoredView>> View(const std::string& match) const;

  // Whether the match is live and small, and the death recent, so that its kill cam is in memory.
  bool IsCheapToRead(const std::string& match, std::optional<Tick> death) const;
  // Whether the match is live and has not reached `tick`. It looks only in memory, and returns
  // false if it cannot tell from that.
  bool IsLiveBefore(const std::string& match, Tick tick) const;

  absl::StatusOr<std::vector<std::string>> LiveMatches() const;
  // Returns the first match in the queue that `skip` does not reject.
  absl::StatusOr<std::optional<Candidate>> Oldest(
      Queue queue, const std::function<bool(std::string_view match)>& skip = nullptr) const;

  // What was lost with the bad blocks that were emptied just before the store was opened.
  const LossReport& loss_report() const { return loss_report_; }
  // The database has all of every match that is not live.
  const Database& database() const { return *database_; }
  absl::StatusOr<std::unique_ptr<Backup>> BackUp() const { return journal_.BackUp(); }

  // Deletes the journal's old segments, and the large values that are no longer needed. It must be
  // called often, by one thread at a time.
  absl::Status DeleteOldFiles();
  // Frees the rest of the disk space of what has been deleted. It runs compactions, so it can take
  // a while.
  absl::Status Reclaim();

  // The size of all its matches, archived or not, and of those in Queue::kClosed.
  uint64_t stored_bytes() const { return stored_bytes_; }
  uint64_t expirable_bytes() const { return expirable_bytes_; }

  // A store that comes from a backup may be behind its bucket. From MarkRestored until
  // MarkCaughtUp, this returns the time of the backup.
  std::optional<int64_t> restored_from_ms() const;
  absl::Status MarkRestored();
  absl::Status MarkCaughtUp();

 private:
  // What the writing thread keeps for each hot match.
  struct OpenMatch {
    std::shared_ptr<HotMatch> match;
    // The position of the first commit since it was last sealed, and when that arrived.
    std::optional<uint64_t> first_unsealed;
    int64_t first_unsealed_ms = 0;
  };

  Store(std::shared_ptr<Database> database, const std::filesystem::path& directory,
        const StoreSettings& settings);

  absl::Status Recover(const std::filesystem::path& directory);
  absl::Status LoadTotals();
  absl::Status ReplayJournal(std::span<const LostRange> lost_ranges);
  void PublishTotals();
  void DropHotMatches();  // Whatever they have not sealed is then only in the journal.

  // Clears is_consistent_, which the caller sets again only if all of its write succeeds.
  absl::Status BeginWrite();
  absl::StatusOr<Outcome> ApplyAt(const internal::Record& record, uint64_t position);
  void AdvanceLogPlace(const internal::LogPlace& place);
  absl::StatusOr<Outcome> ApplyToMatch(const internal::Record& record, uint64_t position,
                                       OpenMatch& open);
  void WarmIfThereIsRoom(HotMatch& match);

  // These are in seal_windows.cc. Requires: the match's mutex is held.
  static bool MustSealBefore(const internal::Record& record, const OpenMatch& open);
  bool MustSealAfter(const internal::Record& record, const HotMatch& match, bool was_live) const;
  absl::Status Seal(OpenMatch& open, Batch& batch);  // Writes the batch too.

  const std::shared_ptr<Database> database_;
  const std::shared_ptr<HotMatches> hot_ = std::make_shared<HotMatches>();
  const size_t max_hot_bytes_;
  const std::shared_ptr<Archive> archive_;
  LossReport loss_report_;  // Constant once the store is open.

  Journal journal_;

  // Only the writing thread uses these.
  uint64_t commit_start_ = 0;  // The position of the commit that is being applied.
  bool segment_has_deleted_data_ = false;
  std::unordered_map<std::string, OpenMatch> open_matches_;  // The same matches as hot_ has.
  internal::Totals totals_;
  bool log_place_changed_ = false;  // Since the last checkpoint.
  bool is_consistent_ = false;      // Every record in the journal has been applied.

  std::atomic<uint64_t> stored_bytes_ = 0;
  std::atomic<uint64_t> expirable_bytes_ = 0;
  std::atomic<size_t> hot_bytes_ = 0;
};

}  // namespace reel
