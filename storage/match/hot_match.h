// A match that is being written. Its entry and its newest chunks are in memory, with only the
// journal behind them, until they are sealed: written to the database, a whole window to a key.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "internal/store.pb.h"
#include "reel/chunk.h"
#include "storage/db/database.h"

namespace reel {

inline bool IsLive(const internal::StoredMatch& entry) {
  return entry.serial() != 0 && entry.ledger().summary().state() == v1::Summary::STATE_LIVE;
}

// Whoever uses it holds its mutex.
class HotMatch {
 public:
  // A match that has never existed has an empty entry.
  HotMatch(std::string id, internal::StoredMatch entry);

  std::mutex& mutex() const { return mutex_; }
  const std::string& id() const { return id_; }
  internal::StoredMatch& entry() { return entry_; }
  const internal::StoredMatch& entry() const { return entry_; }
  bool exists() const { return entry_.serial() != 0; }
  bool live() const { return IsLive(entry_); }

  // Every chunk of the track's windows from the first that is here on, oldest first.
  const std::vector<Chunk>& tail(TrackId track) const;
  const internal::Moments& moments() const { return moments_; }  // Those that are not yet sealed.

  void Add(Chunk chunk);
  void Add(internal::Moment moment) { *moments_.add_moments() = std::move(moment); }
  // For any of its other keys, so that they count towards its size.
  void Put(Batch& batch, const std::string& key, const std::string& value);

  bool has_unsealed(TrackId track) const;
  size_t unsealed_bytes() const { return unsealed_bytes_; }
  size_t memory_bytes() const { return memory_bytes_; }
  // Adds all that is only in memory to the batch, and to the totals what the match has grown by.
  void Seal(Batch& batch, internal::Totals& totals);
  // Both let go of chunks, which must have been sealed.
  void KeepNewestWindows();
  void KeepNothing();

 private:
  struct Tail {
    std::vector<Chunk> chunks;
    size_t sealed = 0;
  };

  mutable std::mutex mutex_;
  const std::string id_;
  internal::StoredMatch entry_;
  std::map<TrackId, Tail> tails_;
  internal::Moments moments_;
  size_t unsealed_bytes_ = 0;
  size_t memory_bytes_ = 0;
  // As of the last seal.
  std::string queue_key_;
  std::string bucket_key_;
  uint64_t stored_bytes_;
  uint64_t expirable_bytes_;
};

// Safe to use from any thread.
class HotMatches {
 public:
  std::shared_ptr<HotMatch> Find(const std::string& id) const {
    const std::lock_guard lock(mutex_);
    const auto found = matches_.find(id);
    return found == matches_.end() ? nullptr : found->second;
  }

  // Null removes it.
  void Set(const std::string& id, std::shared_ptr<HotMatch> match) {
    const std::lock_guard lock(mutex_);
    match != nullptr ? void(matches_[id] = std::move(match)) : void(matches_.erase(id));
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<HotMatch>> matches_;
};

// Empty if the match has never existed.
absl::StatusOr<internal::StoredMatch> LoadEntry(const Database& database, const std::string& id);

// Whether the match has changed since its file was archived, or has none.
inline bool NeedsFile(const internal::StoredMatch& entry) {
  return entry.serial() != 0 &&
         (!entry.has_file() || entry.file().edition() != entry.chunks_edition());
}

// Whether a card in the bucket is a later state of the match that the store has, as it can be once
// the store has been restored from a backup.
inline bool Supersedes(const internal::StoredMatch& card, const internal::StoredMatch& stored) {
  return stored.serial() != 0 && card.first_edition() == stored.first_edition() &&
         (card.edition() > stored.edition() || card.chunks_edition() > stored.chunks_edition());
}
// The key that lists the match as live or as one that retention may take. Empty for neither.
std::string QueueKey(const std::string& id, const internal::StoredMatch& entry);
uint64_t ExpirableBytes(const internal::StoredMatch& entry);  // 0 unless retention may take it.
// The key that lists the match as one for which the bucket needs attention. Empty for none.
std::string BucketKey(const std::string& id, const internal::StoredMatch& entry);

}  // namespace reel
