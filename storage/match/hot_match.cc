#include "storage/match/hot_match.h"

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

// The vector that holds it may be twice the size that it needs to be.
size_t MemoryOf(const Chunk& chunk) {
  return 2 * sizeof(Chunk) + chunk.payload.size() + chunk.envelope.notes.size();
}

}  // namespace

HotMatch::HotMatch(std::string id, internal::StoredMatch entry)
    : id_(std::move(id)),
      entry_(std::move(entry)),
      queue_key_(QueueKey(id_, entry_)),
      bucket_key_(BucketKey(id_, entry_)),
      stored_bytes_(entry_.stored_bytes()),
      expirable_bytes_(ExpirableBytes(entry_)) {}

const std::vector<Chunk>& HotMatch::tail(TrackId track) const {
  static const std::vector<Chunk> none;
  const auto found = tails_.find(track);
  return found == tails_.end() ? none : found->second.chunks;
}

void HotMatch::Add(Chunk chunk) {
  unsealed_bytes_ += MemoryOf(chunk);
  memory_bytes_ += MemoryOf(chunk);
  tails_[chunk.envelope.track].chunks.push_back(std::move(chunk));
}

void HotMatch::Put(Batch& batch, const std::string& key, const std::string& value) {
  batch.Put(key, value);
  entry_.set_stored_bytes(entry_.stored_bytes() + key.size() + value.size());
}

bool HotMatch::has_unsealed(TrackId track) const {
  const auto found = tails_.find(track);
  return found != tails_.end() && found->second.sealed < found->second.chunks.size();
}

void HotMatch::Seal(Batch& batch, internal::Totals& totals) {
  const std::string data = keys::Data(entry_.serial());
  for (auto& [track, tail] : tails_) {
    for (const v1::Run& run : RunsOf(std::span(tail.chunks).subspan(tail.sealed)))
      Put(batch, keys::Run(data, run), run.SerializeAsString());
    tail.sealed = tail.chunks.size();
  }
  unsealed_bytes_ = 0;
  if (exists() && !moments_.moments().empty())
    Put(batch, keys::Join(keys::Moments(data), moments_.moments().rbegin()->second()),
        moments_.SerializeAsString());
  moments_.Clear();

  const auto requeue = [&](std::string& old_key, std::string key) {
    if (key == old_key) return;
    if (!old_key.empty()) batch.Delete(old_key);
    if (!key.empty()) batch.Put(key, id_);
    old_key = std::move(key);
  };
  requeue(queue_key_, QueueKey(id_, entry_));
  requeue(bucket_key_, BucketKey(id_, entry_));
  batch.Put(keys::Match(id_), entry_.SerializeAsString());
  totals.set_stored_bytes(totals.stored_bytes() + entry_.stored_bytes() -
                          std::exchange(stored_bytes_, entry_.stored_bytes()));
  const uint64_t expirable = ExpirableBytes(entry_);
  totals.set_expirable_bytes(totals.expirable_bytes() + expirable -
                             std::exchange(expirable_bytes_, expirable));
  batch.Put(keys::kTotals, totals.SerializeAsString());
}

void HotMatch::KeepNewestWindows() {
  for (auto& [track, tail] : tails_) {
    std::vector<Chunk>& chunks = tail.chunks;
    const Tick newest = chunks.back().envelope.window;
    auto kept = chunks.begin();
    for (; kept->envelope.window != newest; ++kept) memory_bytes_ -= MemoryOf(*kept);
    chunks.erase(chunks.begin(), kept);
    tail.sealed = chunks.size();
  }
}

void HotMatch::KeepNothing() {
  tails_.clear();
  memory_bytes_ = 0;
}

std::string QueueKey(const std::string& id, const internal::StoredMatch& entry) {
  if (IsLive(entry)) return keys::Live(id);
  if (entry.serial() == 0 || entry.ledger().summary().pinned() || entry.only_pins()) return "";
  return keys::Join(keys::kOldest, entry.closed_second(), entry.serial());
}

uint64_t ExpirableBytes(const internal::StoredMatch& entry) {
  return QueueKey("", entry).starts_with(keys::kOldest) ? entry.stored_bytes() : 0;
}

std::string BucketKey(const std::string& id, const internal::StoredMatch& entry) {
  if (IsLive(entry) || entry.bucket_edition() == entry.edition()) return "";
  // New chunks can wait for company, but what has been deleted or trimmed must go at once.
  const bool can_wait = NeedsFile(entry) && !(entry.has_file() && entry.trimmed());
  return keys::Join(can_wait ? keys::kUnarchived : keys::kOutdated, entry.edition() / 1000) + id;
}

absl::StatusOr<internal::StoredMatch> LoadEntry(const Database& database, const std::string& id) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> bytes, database.Get(keys::Match(id)));
  internal::StoredMatch entry;
  if (bytes && !ParseQuietly(*bytes, entry))
    return DataLoss("the entry of match {} is damaged", Quoted(id));
  return entry;
}

}  // namespace reel
