// A hot match is one that is being written. It is the store's memtable: its entry, its newest
// chunks and its newest kill cams are in memory, and only the journal makes them durable, until
// they are sealed. Sealing writes them to the database, a whole window to a key (seal_windows.cc).
//
// It also caches the rest of what a kill cam needs: its header, its baselines and its indexes.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/port/mutex.h"
#include "internal/store.pb.h"
#include "reel/chunk.h"
#include "storage/db/database.h"
#include "storage/db/index_cache.h"
#include "storage/match/catalog_entry.h"
#include "storage/match/kill_cam_pieces.h"

namespace reel {

// Callers must hold mutex(), except that the store's writing thread may read without it.
class HotMatch {
 public:
  // A match that has never existed has an empty entry.
  HotMatch(std::string id, internal::StoredMatch entry);

  Mutex& mutex() const { return mutex_; }
  const std::string& id() const { return id_; }
  internal::StoredMatch& entry() { return entry_; }
  const internal::StoredMatch& entry() const { return entry_; }
  bool exists() const { return entry_.serial() != 0; }
  bool live() const { return IsLive(entry_); }

  // The track's newest chunks, oldest first. None that came after the first of them is missing.
  const std::vector<Chunk>& tail(TrackId track) const;
  // The moments that are not sealed yet. Each says how the match stood as one second began.
  const internal::Moments& moments() const { return moments_; }
  // Each of these is null if it is not in memory.
  const KillCamPieces* kill_cam(Tick death, const std::string& victim) const;
  const Chunk* baseline(TrackId track, WriterId writer, uint64_t number) const;
  const std::string* packed_header() const { return header_ ? &header_->packed : nullptr; }
  const v1::Header* listing() const { return header_ ? &header_->listing : nullptr; }
  IndexCache& index() { return index_; }
  const IndexCache& index() const { return index_; }

  // Fills the caches of the header and the indexes, as far as the database can be read.
  void Warm(const Database& database);
  bool is_warm() const { return is_warm_; }
  void CacheBaseline(const Chunk& chunk);

  void Add(Chunk chunk);
  // Requires: it is the next of its kill cam.
  void Add(const internal::KillCamPiece& piece);
  void DropKillCamsBefore(Tick death);
  void Add(internal::Moment moment) { *moments_.add_moments() = std::move(moment); }
  // Writes any other key of the match, and counts it towards the match's size.
  void Put(Batch& batch, const std::string& key, std::string value);
  // Saves the tags as a new version. Delayed viewers are shown the earlier ones.
  void PutTags(Batch& batch);

  bool has_unsealed(TrackId track) const;
  bool has_too_much_unsealed() const;
  size_t memory_bytes() const;

  // Adds all that is only in memory to `batch`, and the change in the match's size to `totals`.
  void Seal(Batch& batch, internal::Totals& totals);

  // These free memory. Requires: everything has been sealed.
  // The first keeps what the next kill cams will need, unless that is a lot.
  void EvictOld();
  void EvictChunks();
  void EvictAll();

 private:
  struct CachedHeader {
    std::string packed;
    v1::Header listing;
  };
  struct HotKillCam {
    KillCamPieces pieces;
    bool is_stalled = false;  // It has gained no piece since it was last sealed.
  };
  struct Tail {
    std::vector<Chunk> chunks;
    size_t sealed = 0;  // How many of them the database has.
  };

  void SealChunks(const std::string& data, Batch& batch);
  void SealKillCams(Batch& batch);
  void SealMoments(const std::string& data, Batch& batch);
  void SealEntry(Batch& batch);
  void UpdateTotals(Batch& batch, internal::Totals& totals);
  void EvictOldChunks();
  void EvictOldKillCams();

  mutable Mutex mutex_;
  const std::string id_;
  internal::StoredMatch entry_;
  std::map<TrackId, Tail> tails_;
  internal::Moments moments_;
  std::map<std::pair<Tick, std::string>, HotKillCam> kill_cams_;  // By death and victim.

  bool is_warm_ = false;
  std::optional<CachedHeader> header_;
  IndexCache index_;
  std::vector<Chunk> baselines_;

  size_t chunk_bytes_ = 0;  // Of the tails and the baselines.
  size_t unsealed_chunk_bytes_ = 0;
  size_t kill_cam_bytes_ = 0;
  size_t unsealed_kill_cam_bytes_ = 0;

  // These are as they were when the match was last sealed.
  std::string state_queue_key_;
  std::string archive_queue_key_;
  uint64_t stored_bytes_;
  uint64_t expirable_bytes_;
};

// Where readers find a store's hot matches. Safe to use from any thread.
class HotMatches {
 public:
  // Returns null if the match is not hot.
  std::shared_ptr<HotMatch> Find(const std::string& id) const;
  void Insert(const std::string& id, std::shared_ptr<HotMatch> match);
  void Erase(const std::string& id);

 private:
  mutable Mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<HotMatch>> matches_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace reel
