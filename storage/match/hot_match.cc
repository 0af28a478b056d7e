#include "storage/match/hot_match.h"

#include <algorithm>
#include <utility>

#include "core/model/wire.h"
#include "reel/limits.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

// If a match's newest windows, or one of its kill cams, are larger than this, they are read back
// from the database.
constexpr size_t kMaxCachedBytes = 2 * kMaxChunkBytes;
constexpr size_t kMaxCachedHeaderBytes = 64 << 10;
constexpr size_t kMaxUnsealedKillCamBytes = 4 * kMaxChunkBytes;
constexpr size_t kKillCamOverhead = 256;

// The struct counts twice, since the vector that holds it may have twice the capacity it needs.
size_t ChunkMemoryBytes(const Chunk& chunk) {
  return 2 * sizeof(Chunk) + chunk.payload.size() + chunk.envelope.notes.size();
}

}  // namespace

HotMatch::HotMatch(std::string id, internal::StoredMatch entry)
    : id_(std::move(id)),
      entry_(std::move(entry)),
      state_queue_key_(StateQueueKey(id_, entry_)),
      archive_queue_key_(ArchiveQueueKey(id_, entry_)),
      stored_bytes_(entry_.stored_bytes()),
      expirable_bytes_(ExpirableBytes(entry_)) {}

const std::vector<Chunk>& HotMatch::tail(TrackId track) const {
  static const std::vector<Chunk> none;
  const auto found = tails_.find(track);
  return found == tails_.end() ? none : found->second.chunks;
}

const KillCamPieces* HotMatch::kill_cam(Tick death, const std::string& victim) const {
  const auto found = kill_cams_.find({death, victim});
  return found == kill_cams_.end() ? nullptr : &found->second.pieces;
}

const Chunk* HotMatch::baseline(TrackId track, WriterId writer, uint64_t number) const {
  const auto found = std::ranges::find_if(baselines_, [&](const Chunk& chunk) {
    const Envelope& envelope = chunk.envelope;
    return envelope.track == track && envelope.writer == writer && envelope.number == number;
  });
  return found == baselines_.end() ? nullptr : &*found;
}

void HotMatch::Warm(const Database& database) {
  is_warm_ = true;
  const std::string data = keys::Data(entry_.serial());
  index_.Load(database, data);
  const auto packed = database.Get(keys::Header(data)).value_or(std::nullopt);
  const auto listing = database.Get(keys::Listing(entry_.serial())).value_or(std::nullopt);
  if (!packed || !listing || packed->size() + listing->size() > kMaxCachedHeaderBytes) return;
  CachedHeader header{.packed = *packed};
  if (ParseQuietly(*listing, header.listing)) header_ = std::move(header);
}

void HotMatch::CacheBaseline(const Chunk& chunk) {
  if (chunk.envelope.parts_before + chunk.envelope.parts_after > 0) return;
  chunk_bytes_ += ChunkMemoryBytes(chunk);
  baselines_.push_back(chunk);
}

void HotMatch::Add(Chunk chunk) {
  unsealed_chunk_bytes_ += ChunkMemoryBytes(chunk);
  chunk_bytes_ += ChunkMemoryBytes(chunk);
  tails_[chunk.envelope.track].chunks.push_back(std::move(chunk));
}

void HotMatch::Add(const internal::KillCamPiece& piece) {
  const auto [found, is_new] = kill_cams_.try_emplace({piece.death_tick(), piece.victim()},
                                                      HotKillCam{KillCamPieces(piece.number())});
  HotKillCam& kill_cam = found->second;
  kill_cam.is_stalled = false;
  const size_t before = is_new ? 0 : kKillCamOverhead + kill_cam.pieces.memory_bytes();
  kill_cam.pieces.Append(piece);
  kill_cam_bytes_ += kKillCamOverhead + kill_cam.pieces.memory_bytes() - before;
  unsealed_kill_cam_bytes_ += piece.GetCachedSize();
}

void HotMatch::DropKillCamsBefore(Tick death) {
  const auto kept = kill_cams_.lower_bound({death, ""});
  for (auto old = kill_cams_.begin(); old != kept; old = kill_cams_.erase(old)) {
    kill_cam_bytes_ -= kKillCamOverhead + old->second.pieces.memory_bytes();
  }
}

void HotMatch::Put(Batch& batch, const std::string& key, std::string value) {
  entry_.set_stored_bytes(entry_.stored_bytes() + key.size() + value.size());
  batch.Put(key, std::move(value));
}

void HotMatch::PutTags(Batch& batch) {
  internal::StoredTags tags;
  *tags.mutable_tags() = entry_.ledger().summary().tags();
  entry_.set_tag_changes(entry_.tag_changes() + 1);
  Put(batch, keys::Tags(keys::Data(entry_.serial()), entry_.tag_changes()),
      tags.SerializeAsString());
}

bool HotMatch::has_unsealed(TrackId track) const {
  const auto found = tails_.find(track);
  return found != tails_.end() && found->second.sealed < found->second.chunks.size();
}

bool HotMatch::has_too_much_unsealed() const {
  return unsealed_chunk_bytes_ >= kMaxChunkBytes ||
         unsealed_kill_cam_bytes_ >= kMaxUnsealedKillCamBytes;
}

size_t HotMatch::memory_bytes() const {
  const size_t header_bytes = header_ ? 2 * header_->packed.size() : 0;  // With the listing.
  return chunk_bytes_ + kill_cam_bytes_ + index_.memory_bytes() + header_bytes;
}

void HotMatch::EvictOld() {
  EvictOldChunks();
  EvictOldKillCams();
  const std::vector<Chunk>& main = tail(kMainTrack);
  index_.ForgetDeathsBefore(main.empty() ? entry_.ledger().summary().ticks().to()
                                         : main.front().envelope.window);
}

// It keeps each track's newest window, and the baselines that this or a later one may need.
void HotMatch::EvictOldChunks() {
  chunk_bytes_ = 0;
  for (auto& [track, tail] : tails_) {
    std::vector<Chunk>& chunks = tail.chunks;
    const Tick newest = chunks.back().envelope.window;
    std::erase_if(chunks, [&](const Chunk& chunk) { return chunk.envelope.window != newest; });
    tail.sealed = chunks.size();
    for (const Chunk& chunk : chunks) chunk_bytes_ += ChunkMemoryBytes(chunk);
  }
  std::erase_if(baselines_, [&](const Chunk& baseline) {
    const std::vector<Chunk>& chunks = tail(baseline.envelope.track);
    return !chunks.empty() && baseline.envelope.number < chunks.front().envelope.baseline;
  });
  for (const Chunk& baseline : baselines_) chunk_bytes_ += ChunkMemoryBytes(baseline);

  if (chunk_bytes_ > kMaxCachedBytes) EvictChunks();
}

void HotMatch::EvictChunks() {
  tails_.clear();
  baselines_.clear();
  chunk_bytes_ = 0;
}

// A player asks for a kill cam as it is being cut, so only those that are still growing are kept.
void HotMatch::EvictOldKillCams() {
  std::erase_if(kill_cams_, [](const auto& one) {
    return one.second.pieces.has_last() || one.second.is_stalled;
  });
  kill_cam_bytes_ = 0;
  for (auto& [death, kill_cam] : kill_cams_) {
    kill_cam.is_stalled = true;
    if (kill_cam.pieces.memory_bytes() > kMaxCachedBytes) kill_cam.pieces.Evict();
    kill_cam_bytes_ += kKillCamOverhead + kill_cam.pieces.memory_bytes();
  }
}

void HotMatch::EvictAll() {
  EvictChunks();
  kill_cams_.clear();
  kill_cam_bytes_ = 0;
  header_.reset();
  index_ = {};
  is_warm_ = false;
}

std::shared_ptr<HotMatch> HotMatches::Find(const std::string& id) const {
  const MutexLock lock(mutex_);
  const auto found = matches_.find(id);
  return found == matches_.end() ? nullptr : found->second;
}

void HotMatches::Insert(const std::string& id, std::shared_ptr<HotMatch> match) {
  const MutexLock lock(mutex_);
  matches_[id] = std::move(match);
}

void HotMatches::Erase(const std::string& id) {
  const MutexLock lock(mutex_);
  matches_.erase(id);
}

}  // namespace reel
