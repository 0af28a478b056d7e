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
#include "storage/match/changes.h"
#include "storage/match/deletion.h"
#include "storage/match/fence_writers.h"
#include "storage/match/kill_cams.h"
#include "storage/match/pins.h"
#include "storage/match/replacement.h"
#include "storage/match/shared_clips.h"
#include "storage/match/tags.h"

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

    const bool has_new_serial = entry_.serial() != old_serial;
    const bool trimmed = record_.has_expire() && entry_.trimmed();
    const bool file_changed = chunks_changed_ || has_new_serial || trimmed;
    if (file_changed) entry_.set_chunks_edition(edition);
    const bool shows_to_readers = !record_.has_heartbeat() && !record_.has_replace();
    if (file_changed || (verdict.ok() && shows_to_readers)) {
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
    if (record_.has_withdraw()) return NotFound("there is no such link");
    if (!record_.has_claim() && !record_.has_claim_link()) return absent;
    const internal::Record::Claim& claim =
        record_.has_claim() ? record_.claim() : record_.claim_link().claim();
    REEL_RETURN_IF_ERROR(ValidateTags(FromWire(claim.private_tags())));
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
    SetPlayedTime(entry_, claim.played_ms() != 0 ? claim.played_ms() : header.start_ms);
    v1::Summary& summary = context_.mutable_summary();
    *summary.mutable_private_tags() = claim.private_tags();
    if (record_.has_claim_link()) {
      *summary.mutable_link() = record_.claim_link().link();
      summary.set_is_public(true);
    }

    CatalogWriter catalog = context_.catalog();
    catalog.Add(header);
    catalog.Add(summary);
    match_.Put(context_.batch, keys::Header(context_.data_prefix()), claim.packed_header());
    match_.Put(context_.batch, keys::Listing(entry_.serial()),
               ListingOf(header).SerializeAsString());
    return absl::OkStatus();
  }

  // If the record makes the first change of its second, this saves how the match stood before it.
  absl::Status UpdateMatch() {
    // What a match was before it was replaced is gone, and cannot be shown to a delayed viewer.
    if (record_.has_replace()) return ReplaceMatch(context_, record_.replace());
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
    if (IsLink(entry_) && (record_.has_pin() || record_.has_publish())) {
      return FailedPrecondition("it is a link, which lasts until it expires or is withdrawn");
    }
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
      case internal::Record::kTag:
        return ChangeTags(context_, record_.tag());
      case internal::Record::kRemove:
        return DeleteMatch(context_, record_.remove().force());
      case internal::Record::kWithdraw:
        return WithdrawLink(context_, record_.withdraw());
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
    if (entry_.replaced()) {
      return FailedPrecondition("a player has been erased from it, so it takes no more records");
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
    const Tags tags = FromWire(end.tags());
    REEL_RETURN_IF_ERROR(AddTagsToLedger(*entry_.mutable_ledger(), tags));
    if (!tags.empty()) match_.PutTags(context_.batch);
    context_.catalog().Add(tags);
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

// Whether the record may have anything of a player in it.
bool CarriesData(const internal::Record& record) {
  return record.has_claim() || record.has_chunks() || record.has_kill_cam() ||
         record.has_clip_chunks() || record.has_share() || record.has_end() || record.has_adopt() ||
         record.has_tag() || record.has_replace() || record.has_claim_link();
}

// Records which entries of a cluster's log hold data that an admin has deleted or replaced, so that
// they can be purged. A writer's records go on reaching the log for a moment after that.
void TrackLogEntries(const ApplyContext& context, const internal::Record& record,
                     uint64_t previous_log_entry, bool was_removed) {
  const internal::StoredMatch& entry = context.entry();
  const uint64_t log_entry = context.totals.place().sequence();
  const auto purge_through = [&](uint64_t newest) {
    context.totals.set_last_deleted_entry(std::max(context.totals.last_deleted_entry(), newest));
  };
  if (was_removed) purge_through(std::min(log_entry, previous_log_entry));
  if (!CarriesData(record)) return;
  const bool is_from_admin = record.has_tag() || record.has_replace() || record.has_adopt();
  if (entry.deleted() || (entry.replaced() && !is_from_admin)) purge_through(log_entry);
  if (context.match.exists()) context.entry().set_last_log_entry(log_entry);
}

}  // namespace

absl::Status ApplyRecord(const ApplyContext& context, const internal::Record& record) {
  const internal::StoredMatch& entry = context.entry();
  const uint64_t previous_log_entry = entry.last_log_entry();
  const uint64_t previous_serial = entry.serial();
  const std::optional<v1::Summary::State> previous_state = StateInFeed(entry);

  absl::Status verdict = RecordApplier(context, record).Apply();

  const bool removes = record.has_remove() || record.has_withdraw() || record.has_replace();
  const bool was_removed = removes && entry.serial() != previous_serial;
  if (was_removed) ScheduleCatalogCompaction(context.batch);
  TrackLogEntries(context, record, previous_log_entry, was_removed);
  AddChanges(context, record, previous_state);
  return verdict;
}

}  // namespace reel
