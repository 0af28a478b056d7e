// Sealing writes what a hot match has only in memory to the database. This file has the parts of
// Store and HotMatch that decide when that happens, and that do it.
//
// A match is normally sealed as each window ends, so that the window is one key. The write need not
// be durable yet, because the journal has the same records.
#include <algorithm>
#include <span>
#include <utility>

#include "core/base/status.h"
#include "core/model/run.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/hot_match.h"
#include "storage/match/store.h"

namespace reel {
namespace {

// Whether the record is of a kind that a live match sends all the time. Any other kind is applied
// to a match that has just been sealed, and its effect is sealed at once.
bool IsRoutineRecord(const internal::Record& record) {
  return record.has_chunks() || record.has_heartbeat() || record.has_kill_cam();
}

}  // namespace

bool Store::MustSealBefore(const internal::Record& record, const OpenMatch& open) {
  if (!open.first_unsealed) return false;
  if (!IsRoutineRecord(record)) return true;
  // Sealing just before a window opens is what gives the window before it a single key.
  return OpensWindow(record.chunks()) && open.match->has_unsealed(record.chunks().track());
}

bool Store::MustSealAfter(const internal::Record& record, const HotMatch& match,
                          bool was_live) const {
  const bool stays_live = was_live && match.live();
  const bool has_room = !match.has_too_much_unsealed() && hot_bytes_ <= max_hot_bytes_;
  return !IsRoutineRecord(record) || !stays_live || !has_room;
}

absl::Status Store::Seal(OpenMatch& open, Batch& batch) {
  HotMatch& match = *open.match;
  match.Seal(batch, totals_);
  REEL_RETURN_IF_ERROR(database_->Write(batch));
  open.first_unsealed.reset();
  PublishTotals();

  const size_t memory_before = match.memory_bytes();
  match.EvictOld();
  // Evicting well before the limit leaves room for what is not sealed.
  if (hot_bytes_ > max_hot_bytes_ / 4 * 3) match.EvictChunks();
  if (hot_bytes_ > max_hot_bytes_) match.EvictAll();
  hot_bytes_ -= memory_before - match.memory_bytes();
  return absl::OkStatus();
}

absl::Status Store::Checkpoint(int64_t received_before_ms) {
  REEL_RETURN_IF_ERROR(BeginWrite());
  uint64_t oldest_needed = journal_.end();
  for (auto& [id, open] : open_matches_) {
    if (open.first_unsealed && open.first_unsealed_ms < received_before_ms) {
      const MutexLock lock(open.match->mutex());
      Batch batch;
      REEL_RETURN_IF_ERROR(Seal(open, batch));
    }
    if (open.first_unsealed) oldest_needed = std::min(oldest_needed, *open.first_unsealed);
  }
  if (log_place_changed_) {
    log_place_changed_ = false;
    Batch batch;
    batch.Put(keys::kTotals, totals_.SerializeAsString());
    REEL_RETURN_IF_ERROR(database_->Write(batch));
  }
  REEL_RETURN_IF_ERROR(journal_.Trim(oldest_needed));
  if (std::exchange(segment_has_deleted_data_, false)) {
    REEL_RETURN_IF_ERROR(journal_.StartSegment());
  }
  is_consistent_ = true;
  return absl::OkStatus();
}

void HotMatch::Seal(Batch& batch, internal::Totals& totals) {
  const std::string data = keys::Data(entry_.serial());
  SealChunks(data, batch);
  SealKillCams(batch);
  SealMoments(data, batch);
  SealEntry(batch);
  UpdateTotals(batch, totals);
}

void HotMatch::SealChunks(const std::string& data, Batch& batch) {
  for (auto& [track, tail] : tails_) {
    for (const v1::Run& run : RunsOf(std::span(tail.chunks).subspan(tail.sealed))) {
      Put(batch, keys::Run(data, run), run.SerializeAsString());
    }
    tail.sealed = tail.chunks.size();
  }
  unsealed_chunk_bytes_ = 0;
}

void HotMatch::SealKillCams(Batch& batch) {
  for (auto& [death, kill_cam] : kill_cams_) {
    kill_cam.pieces.Seal(keys::KillCam(entry_.serial(), death.first, death.second), batch);
  }
  unsealed_kill_cam_bytes_ = 0;
}

void HotMatch::SealMoments(const std::string& data, Batch& batch) {
  if (exists() && !moments_.moments().empty()) {
    const int64_t last_second = moments_.moments().rbegin()->second();
    Put(batch, keys::Join(keys::Moments(data), last_second), moments_.SerializeAsString());
  }
  moments_.Clear();
}

void HotMatch::SealEntry(Batch& batch) {
  const auto requeue = [&](std::string& old_key, std::string key) {
    if (key == old_key) return;
    if (!old_key.empty()) batch.Delete(old_key);
    if (!key.empty()) batch.Put(key, id_);
    old_key = std::move(key);
  };
  requeue(state_queue_key_, StateQueueKey(id_, entry_));
  requeue(archive_queue_key_, ArchiveQueueKey(id_, entry_));
  batch.Put(keys::Match(id_), entry_.SerializeAsString());
}

void HotMatch::UpdateTotals(Batch& batch, internal::Totals& totals) {
  const uint64_t stored = entry_.stored_bytes();
  const uint64_t expirable = ExpirableBytes(entry_);
  totals.set_stored_bytes(totals.stored_bytes() + stored - stored_bytes_);
  totals.set_expirable_bytes(totals.expirable_bytes() + expirable - expirable_bytes_);
  totals.set_applied(std::max(totals.applied(), entry_.applied()));
  stored_bytes_ = stored;
  expirable_bytes_ = expirable;
  batch.Put(keys::kTotals, totals.SerializeAsString());
}

}  // namespace reel
