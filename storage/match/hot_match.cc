#include "storage/match/hot_match.h"

#include <utility>

#include "storage/db/keys.h"

namespace reel {
namespace {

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

void HotMatch::Add(Chunk chunk) {
  unsealed_bytes_ += ChunkMemoryBytes(chunk);
  memory_bytes_ += ChunkMemoryBytes(chunk);
  tails_[chunk.envelope.track].chunks.push_back(std::move(chunk));
}

void HotMatch::Put(Batch& batch, const std::string& key, const std::string& value) {
  batch.Put(key, value);
  entry_.set_stored_bytes(entry_.stored_bytes() + key.size() + value.size());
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

void HotMatch::EvictOldWindows() {
  for (auto& [track, tail] : tails_) {
    std::vector<Chunk>& chunks = tail.chunks;
    const Tick newest = chunks.back().envelope.window;
    auto kept = chunks.begin();
    while (kept->envelope.window != newest) {
      memory_bytes_ -= ChunkMemoryBytes(*kept);
      ++kept;
    }
    chunks.erase(chunks.begin(), kept);
    tail.sealed = chunks.size();
  }
}

void HotMatch::EvictAll() {
  tails_.clear();
  memory_bytes_ = 0;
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
