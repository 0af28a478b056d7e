#include "storage/match/apply_record.h"

#include <algorithm>
#include <optional>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/ledger.h"
#include "core/model/wire.h"
#include "storage/db/keys.h"
#include "storage/match/append_chunks.h"
#include "storage/match/archiving.h"
#include "storage/match/deletion.h"
#include "storage/match/fence_writers.h"
#include "storage/match/kill_cams.h"
#include "storage/match/pins.h"
#include "storage/match/shared_clips.h"

namespace reel {
namespace {

// A Moment is how a match stood as one second began. Delayed viewers are answered from these.
internal::Moment MomentOf(const internal::StoredMatch& entry) {
  const v1::Summary& summary = entry.ledger().summary();
  internal::Moment moment;
  moment.set_state(summary.state());
  if (summary.has_ticks()) moment.set_last_tick(summary.ticks().to());
  moment.set_bytes(summary.bytes());
  moment.set_windows(summary.windows());
  moment.set_tracks(summary.tracks_size());
  moment.set_tag_changes(entry.tag_changes());
  return moment;
}

// Applies one record.
class RecordApplier {
 public:
  RecordApplier(const ApplyContext& context, const internal::Record& record)
      : context_(context), match_(context.match), entry_(match_.entry()), record_(record) {}

  absl::Status Apply() {
    if (record_.has_adopt()) return AdoptMatch(context_, record_.adopt());
    if (record_.has_archive() || record_.has_bucket_edition()) return UpdateArchiveState();
    if (record_.claim().has_full_at() && !match_.live()) {
      return ResourceExhausted("the service has memory for {} live matches, and they are all taken",
                               record_.claim().full_at());
    }
    // These are read first, because creating or deleting a match clears its entry.
    const uint64_t edition = std::max<uint64_t>(entry_.edition() + 1, record_.received_ms());
    const uint64_t first_edition = entry_.edition() != 0 ? entry_.first_edition() : edition;
    const uint64_t old_serial = entry_.serial();

    absl::Status verdict = match_.exists() ? UpdateMatch() : CreateMatch();

    const bool created_or_deleted = entry_.serial() != old_serial;
    const bool trimmed = record_.has_expire() && entry_.trimmed();
    const bool file_changed = chunks_changed_ || created_or_deleted || trimmed;
    if (file_changed) entry_.set_chunks_edition(edition);
    if (file_changed || (verdict.ok() && !record_.has_heartbeat())) {
      entry_.set_edition(edition);
      entry_.set_first_edition(first_edition);
    }
    return verdict;
  }

 private:
  int64_t wall_ms() const { return record_.received_ms() + record_.clock_step_ms(); }

  // Does nothing unless the match is in state `from`.
  void ChangeState(v1::Summary::State from, v1::Summary::State to) {
    if (context_.summary().state() == from) context_.mutable_summary().set_state(to);
  }

  absl::Status UpdateArchiveState() {
    if (!match_.exists() && !entry_.deleted()) return NotFound("there is no such match");
    if (record_.has_archive()) {
      ArchiveMatch(context_, record_.archive());
    } else {
      entry_.set_bucket_edition(record_.bucket_edition());
    }
    return absl::OkStatus();
  }

  absl::Status CreateMatch() {
    absl::Status absent =
        NotFound("{}", entry_.deleted() ? "it has been deleted" : "there is no such match");
    if (!record_.has_claim()) return absent;
    const internal::Record::Claim& claim = record_.claim();
    REEL_ASSIGN_OR_RETURN(const MatchHeader header, UnpackHeader(claim.packed_header()));
    if (header.id != record_.match()) {
      return InvalidArgument("its header names match {}", Quoted(header.id));
    }
    // Only someone who imports a file can mean to bring a deleted match back.
    if (entry_.deleted() && (header.origin.empty() || record_.late())) return absent;

    entry_.Clear();
    context_.totals.set_last_serial(context_.totals.last_serial() + 1);
    entry_.set_serial(context_.totals.last_serial());
    entry_.set_writer(record_.writer());
    entry_.set_writers_first_tick(claim.first_tick());
    *entry_.mutable_ledger() = NewLedger();
    entry_.set_least_delay_seconds(header.least_delay_seconds);
    entry_.set_clips_only(header.clips_only);
    entry_.set_cuts_kill_cams(claim.cuts_kill_cams());
    entry_.set_closed_second(wall_ms() / 1000);
    entry_.set_created_ms(wall_ms());
    entry_.set_heard_ms(record_.received_ms());
    if (record_.late()) ChangeState(v1::Summary::STATE_LIVE, v1::Summary::STATE_ABANDONED);
    match_.Put(context_.batch, keys::Header(context_.data_prefix()), claim.packed_header());
    match_.Put(context_.batch, keys::Listing(entry_.serial()),
               ListingOf(header).SerializeAsString());
    return absl::OkStatus();
  }

  // If the record makes the first change of its second, this saves how the match stood before it.
  absl::Status UpdateMatch() {
    const int64_t second = record_.received_ms() / 1000;
    std::optional<internal::Moment> before;
    if (second > entry_.changed_second()) before = MomentOf(entry_);
    const bool was_live = match_.live();

    absl::Status verdict = Dispatch();

    if (!match_.exists()) return verdict;
    if (was_live && !match_.live()) {
      entry_.set_closed_second(wall_ms() / 1000);
      RetireKillCams(context_, second);
    }
    if (before && before->SerializeAsString() != MomentOf(entry_).SerializeAsString()) {
      before->set_second(second);
      match_.Add(*std::move(before));
      entry_.set_changed_second(second);
    }
    return verdict;
  }

  // Handles the kinds of record that only the service makes, and passes on the rest.
  absl::Status Dispatch() {
    switch (record_.change_case()) {
      case internal::Record::kAbandon:
        if (entry_.heard_ms() <= record_.abandon().silent_since_ms()) {
          ChangeState(v1::Summary::STATE_LIVE, v1::Summary::STATE_ABANDONED);
        }
        return absl::OkStatus();
      case internal::Record::kPin:
        return PinTicks(context_, record_.pin());
      case internal::Record::kUnpin:
        return UnpinTicks(context_, record_.unpin());
      case internal::Record::kPublish:
        context_.mutable_summary().set_is_public(record_.publish().is_public());
        return absl::OkStatus();
      case internal::Record::kRemove:
        return DeleteMatch(context_, record_.remove().force());
      case internal::Record::kExpire:
        return ExpireMatch(context_, record_.expire());
      default:
        return ApplyWritersRecord();
    }
  }

  absl::Status ApplyWritersRecord() {
    if (entry_.trimmed()) {
      return FailedPrecondition("it has expired, and only its pinned clips are kept");
    }
    REEL_ASSIGN_OR_RETURN(FormerWriter* const former, RefuseIfFenced(entry_, record_));
    REEL_RETURN_IF_ERROR(DispatchWritersRecord(former));
    // A late record comes from a spool, and so does not show that its writer is alive.
    if (record_.late()) return absl::OkStatus();
    ChangeState(v1::Summary::STATE_ABANDONED, v1::Summary::STATE_LIVE);
    entry_.set_heard_ms(record_.received_ms());
    return absl::OkStatus();
  }

  // `former` is null unless the record comes from a former writer.
  absl::Status DispatchWritersRecord(FormerWriter* former) {
    switch (record_.change_case()) {
      case internal::Record::kClaim:
        return ClaimMatch(context_, record_, former);
      case internal::Record::kChunks:
        return AppendChunks(context_, record_, former, chunks_changed_);
      case internal::Record::kClipChunks:
        return StoreClipChunks(context_, record_, former);
      case internal::Record::kShare:
        return StoreSharedClip(context_, record_, former);
      case internal::Record::kKillCam:
        if (record_.late() || context_.is_complete()) return absl::OkStatus();
        return StoreKillCamPiece(context_, record_.kill_cam());
      case internal::Record::kEnd:
        if (context_.is_complete() || former != nullptr) return absl::OkStatus();
        return EndMatch();
      case internal::Record::kHeartbeat:
        return absl::OkStatus();
      default:
        return Unimplemented("this service does not know the record's kind");
    }
  }

  absl::Status EndMatch() {
    const v1::Record::End& end = record_.end();
    Tags tags;
    MergeTags(end.tags(), tags);
    REEL_RETURN_IF_ERROR(AddTagsToLedger(*entry_.mutable_ledger(), tags));
    if (!tags.empty()) match_.PutTags(context_.batch);
    chunks_changed_ = true;
    MarkComplete(*entry_.mutable_ledger(),
                 end.has_last_tick() ? std::optional(end.last_tick()) : std::nullopt);
    return absl::OkStatus();
  }

  const ApplyContext& context_;
  HotMatch& match_;
  internal::StoredMatch& entry_;
  const internal::Record& record_;
  bool chunks_changed_ = false;  // The match has gained a chunk or ended, which changes its file.
};

// Records which entries of a cluster's log hold data of deleted matches, so that they can be
// purged. A writer's records go on reaching the log for a moment after their match is deleted.
void TrackLogEntries(const ApplyContext& context, const internal::Record& record,
                     uint64_t previous_log_entry) {
  const uint64_t log_entry = context.totals.place().sequence();
  const bool has_data = record.has_claim() || record.has_chunks() || record.has_kill_cam() ||
                        record.has_clip_chunks() || record.has_share() || record.has_end() ||
                        record.has_adopt();
  if (has_data && context.match.exists()) context.entry().set_last_log_entry(log_entry);
  if (context.entry().deleted() && (has_data || record.has_remove())) {
    const uint64_t newest = has_data ? log_entry : std::min(log_entry, previous_log_entry);
    context.totals.set_last_deleted_entry(std::max(context.totals.last_deleted_entry(), newest));
  }
}

}  // namespace

absl::Status ApplyRecord(const ApplyContext& context, const internal::Record& record) {
  const uint64_t previous_log_entry = context.entry().last_log_entry();
  absl::Status verdict = RecordApplier(context, record).Apply();
  TrackLogEntries(context, record, previous_log_entry);
  return verdict;
}

}  // namespace reel
