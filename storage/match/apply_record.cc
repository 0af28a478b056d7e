#include "storage/match/apply_record.h"

#include <algorithm>
#include <tuple>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/ledger.h"
#include "core/model/notes.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "reel/limits.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"

namespace reel {
namespace {

using FormerWriter = internal::StoredMatch::FormerWriter;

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

// Another track may have got a chunk further than the main one before its writer died.
Tick Reach(const Edges& edges) {
  Tick reached = -1;
  for (const auto& [track, edge] : edges) {
    if (edge.has_window()) reached = std::max(reached, edge.last_tick());
  }
  return reached;
}

class Change {
 public:
  Change(const Workbench& bench, const internal::Record& record)
      : bench_(bench), match_(bench.match), entry_(match_.entry()), record_(record) {}

  absl::Status Apply() {
    if (record_.has_adopt()) return AdoptMatch(bench_, record_.adopt());
    if (record_.has_archive() || record_.has_bucket_edition()) return NoteBucket();
    if (record_.claim().has_full_at() && !match_.live())
      return ResourceExhausted("the service has memory for {} live matches, and they are all taken",
                               record_.claim().full_at());
    // Making a match, and deleting one, start its entry afresh.
    const uint64_t edition = std::max<uint64_t>(entry_.edition() + 1, record_.received_ms());
    const uint64_t first = entry_.edition() != 0 ? entry_.first_edition() : edition;
    const uint64_t serial = entry_.serial();

    absl::Status verdict = match_.exists() ? Alter() : Create();

    const bool refiled =
        altered_file_ || entry_.serial() != serial || (record_.has_expire() && entry_.trimmed());
    if (refiled) entry_.set_chunks_edition(edition);
    if (refiled || (verdict.ok() && !record_.has_heartbeat())) {
      entry_.set_edition(edition);
      entry_.set_first_edition(first);
    }
    return verdict;
  }

 private:
  absl::Status NoteBucket() {
    if (!match_.exists() && !entry_.deleted()) return NotFound("there is no such match");
    record_.has_archive() ? ArchiveMatch(bench_, record_.archive())
                          : entry_.set_bucket_edition(record_.bucket_edition());
    return absl::OkStatus();
  }

  absl::Status Alter() {
    const int64_t second = record_.received_ms() / 1000;
    std::optional<internal::Moment> before;
    if (second > entry_.changed_second()) before = MomentOf(entry_);
    const bool was_live = match_.live();

    absl::Status verdict = Dispatch();

    if (!match_.exists()) return verdict;
    if (was_live && !match_.live()) {
      entry_.set_closed_second(wall_ms() / 1000);
      RetireKillCams(bench_, second);
    }
    if (before && before->SerializeAsString() != MomentOf(entry_).SerializeAsString()) {
      before->set_second(second);
      match_.Add(*std::move(before));
      entry_.set_changed_second(second);
    }
    return verdict;
  }

  const v1::Summary& summary() const { return entry_.ledger().summary(); }
  bool complete() const { return summary().state() == v1::Summary::STATE_COMPLETE; }
  int64_t wall_ms() const { return record_.received_ms() + record_.clock_step_ms(); }
  std::string data() const { return keys::Data(entry_.serial()); }

  void Move(v1::Summary::State from, v1::Summary::State to) {
    if (summary().state() == from) entry_.mutable_ledger()->mutable_summary()->set_state(to);
  }

  absl::Status Dispatch() {
    switch (record_.change_case()) {
      case internal::Record::kAbandon:
        if (entry_.heard_ms() <= record_.abandon().silent_since_ms())
          Move(v1::Summary::STATE_LIVE, v1::Summary::STATE_ABANDONED);
        return absl::OkStatus();
      case internal::Record::kPin:
        return PinTicks(bench_, record_.pin());
      case internal::Record::kUnpin:
        return UnpinTicks(bench_, record_.unpin());
      case internal::Record::kPublish:
        entry_.mutable_ledger()->mutable_summary()->set_is_public(record_.publish().is_public());
        return absl::OkStatus();
      case internal::Record::kRemove:
        return DeleteMatch(bench_, record_.remove().force());
      case internal::Record::kExpire:
        return ExpireMatch(bench_, record_.expire());
      default:
        break;
    }
    if (entry_.trimmed())
      return FailedPrecondition("it has expired, and only its pinned clips are kept");
    if (record_.writer() != entry_.writer()) REEL_RETURN_IF_ERROR(FindFormerWriter());
    REEL_RETURN_IF_ERROR(Obey());
    if (record_.late()) return absl::OkStatus();
    Move(v1::Summary::STATE_ABANDONED, v1::Summary::STATE_LIVE);
    entry_.set_heard_ms(record_.received_ms());
    return absl::OkStatus();
  }

  absl::Status FindFormerWriter() {
    Repeated<FormerWriter>& formers = *entry_.mutable_former_writers();
    const auto found = std::ranges::find(formers, record_.writer(), &FormerWriter::writer);
    if (found == formers.end())
      return record_.has_claim() ? absl::OkStatus()
                                 : FailedPrecondition("this writer has no claim on it");
    if (!record_.late())
      return FailedPrecondition("another writer has taken it over, and this one is fenced");
    former_ = &*found;
    return absl::OkStatus();
  }

  absl::Status Obey() {
    switch (record_.change_case()) {
      case internal::Record::kClaim:
        return Claim();
      case internal::Record::kChunks:
        return Append();
      case internal::Record::kClipChunks:
        return AppendToClip();
      case internal::Record::kShare:
        return Share();
      case internal::Record::kKillCam:
        return record_.late() || complete() ? absl::OkStatus()
                                            : KeepKillCamPiece(bench_, record_.kill_cam());
      case internal::Record::kEnd:
        return End();
      case internal::Record::kHeartbeat:
        return absl::OkStatus();
      default:
        return Unimplemented("this service does not know the record's kind");
    }
  }

  absl::Status Create() {
    absl::Status absent =
        NotFound("{}", entry_.deleted() ? "it has been deleted" : "there is no such match");
    if (!record_.has_claim()) return absent;
    REEL_ASSIGN_OR_RETURN(const MatchHeader header, UnpackHeader(record_.claim().packed_header()));
    if (header.id != record_.match())
      return InvalidArgument("its header names match {}", Quoted(header.id));
    // Only someone who imports a file can mean to bring it back.
    if (entry_.deleted() && (header.origin.empty() || record_.late())) return absent;

    entry_.Clear();
    bench_.totals.set_last_serial(bench_.totals.last_serial() + 1);
    entry_.set_serial(bench_.totals.last_serial());
    entry_.set_writer(record_.writer());
    entry_.set_writers_first_tick(record_.claim().first_tick());
    *entry_.mutable_ledger() = NewLedger();
    entry_.set_least_delay_seconds(header.least_delay_seconds);
    entry_.set_clips_only(header.clips_only);
    entry_.set_cuts_kill_cams(record_.claim().cuts_kill_cams());
    entry_.set_closed_second(wall_ms() / 1000);
    entry_.set_created_ms(wall_ms());
    entry_.set_heard_ms(record_.received_ms());
    if (record_.late()) Move(v1::Summary::STATE_LIVE, v1::Summary::STATE_ABANDONED);
    match_.Put(bench_.batch, keys::Header(data()), record_.claim().packed_header());
    match_.Put(bench_.batch, keys::Listing(entry_.serial()), ListingOf(header).SerializeAsString());
    return absl::OkStatus();
  }

  absl::Status Claim() {
    REEL_ASSIGN_OR_RETURN(const MatchHeader header, UnpackHeader(record_.claim().packed_header()));
    REEL_ASSIGN_OR_RETURN(const std::optional<std::string> packed,
                          bench_.database.Get(keys::Header(data())));
    REEL_ASSIGN_OR_RETURN(const MatchHeader stored, UnpackHeader(packed.value_or("")));
    if (header.origin != stored.origin)
      return AlreadyExists("its id is taken by another recording");
    if (header.schema != stored.schema || header.tick_rate != stored.tick_rate)
      return AlreadyExists("its id is taken by a match with another schema or tick rate");
    if (record_.writer() == entry_.writer() || former_ != nullptr) return absl::OkStatus();
    const Tick first_tick = record_.claim().first_tick();
    if (first_tick < entry_.writers_from_tick())
      return AlreadyExists("it has had {} writers since tick {}, where this one starts",
                           kMaxWriters, first_tick);
    const bool is_past = record_.late() && first_tick < entry_.writers_first_tick();
    REEL_RETURN_IF_ERROR(is_past ? JoinThePast(first_tick) : TakeOver(first_tick));
    ForgetOldestWriter();
    return absl::OkStatus();
  }

  // Once there are too many to carry in every copy of the entry. It stays fenced, by its first
  // tick.
  void ForgetOldestWriter() {
    Repeated<FormerWriter>& formers = *entry_.mutable_former_writers();
    if (std::cmp_less(formers.size(), kMaxWriters)) return;
    formers.erase(std::ranges::min_element(formers, {}, &FormerWriter::first_tick));
    entry_.set_writers_from_tick(
        std::ranges::min_element(formers, {}, &FormerWriter::first_tick)->first_tick());
  }

  // A writer cannot say that a player whom it has never seen has gone.
  void ClearRosterAt(Tick tick) {
    NoteWriter writer(bench_.batch, entry_.serial());
    writer.WriteEmptyRoster(tick);
    entry_.set_stored_bytes(entry_.stored_bytes() + writer.bytes());
    entry_.set_roster_changes(entry_.roster_changes() + 1);
  }

  absl::Status TakeOver(Tick first_tick) {
    if (complete()) return AlreadyExists("its id is taken by a match that is complete");
    if (record_.late() && match_.live())
      return FailedPrecondition("an earlier writer is still recording it");
    const Tick reached = std::max(summary().has_ticks() ? summary().ticks().to() : -1,
                                  Reach(entry_.ledger().edges()));
    if (first_tick <= reached)
      return AlreadyExists("it has reached tick {}, so a new writer cannot start at tick {}",
                           reached, first_tick);

    FormerWriter& former = *entry_.add_former_writers();
    former.set_writer(entry_.writer());
    former.set_first_tick(entry_.writers_first_tick());
    for (const auto& [track, edge] : entry_.ledger().edges()) {
      if (edge.writer() == entry_.writer()) (*former.mutable_edges())[track] = edge;
    }
    entry_.set_writer(record_.writer());
    entry_.set_writers_first_tick(first_tick);
    entry_.set_cuts_kill_cams(record_.claim().cuts_kill_cams());
    ClearRosterAt(first_tick);
    match_.KeepNothing();  // The former writer may yet add chunks, which would not be among them.
    return absl::OkStatus();
  }

  // For a writer that the service never heard from while it ran.
  absl::Status JoinThePast(Tick first_tick) {
    for (const FormerWriter& other : entry_.former_writers()) {
      if (other.first_tick() <= first_tick &&
          first_tick <= std::max(other.first_tick(), Reach(other.edges())))
        return AlreadyExists("another writer has recorded tick {}, where this one starts",
                             first_tick);
    }
    FormerWriter& former = *entry_.add_former_writers();
    former.set_writer(record_.writer());
    former.set_first_tick(first_tick);
    ClearRosterAt(first_tick);
    ClearRosterAt(NextWritersTick(first_tick));
    return absl::OkStatus();
  }

  // Where the writer after the former one that starts on this tick does.
  Tick NextWritersTick(Tick first_tick) const {
    Tick next = entry_.writers_first_tick();
    for (const FormerWriter& other : entry_.former_writers()) {
      if (other.first_tick() > first_tick) next = std::min(next, other.first_tick());
    }
    return next;
  }

  absl::Status Append() {
    if (record_.chunks().writer() != record_.writer())
      return InvalidArgument("the chunks are another writer's");
    std::vector<Chunk> chunks;
    REEL_RETURN_IF_ERROR(UnpackRun(record_.chunks(), chunks));
    absl::Status verdict;
    std::vector<Chunk> direct;  // Those that have no place in a tail.
    for (Chunk& chunk : chunks) {
      if (!record_.late() || chunk.envelope.received_ms == 0 ||
          chunk.envelope.received_ms > record_.received_ms())
        chunk.envelope.received_ms = record_.received_ms();
      const bool repeat =
          IsRepeat(former_ != nullptr ? former_->edges() : entry_.ledger().edges(), chunk.envelope);
      verdict = repeat ? CheckRepeat(chunk) : Admit(chunk);
      if (!verdict.ok()) break;
      if (repeat) continue;
      former_ != nullptr || chunk.envelope.is_baseline ? direct.push_back(std::move(chunk))
                                                       : match_.Add(std::move(chunk));
    }
    for (const v1::Run& run : RunsOf(direct))
      match_.Put(bench_.batch, keys::Run(data(), run), run.SerializeAsString());
    return verdict;
  }

  absl::Status CheckRepeat(const Chunk& chunk) const {
    const Envelope& envelope = chunk.envelope;
    const auto same = [&](const Chunk& other) {
      return other.envelope.number == envelope.number &&
             other.envelope.checksum == envelope.checksum && other.payload == chunk.payload;
    };
    if (std::ranges::any_of(match_.tail(envelope.track), same)) return absl::OkStatus();
    std::vector<Chunk> stored;
    // A verdict cannot depend on the bucket, so a repeat of an archived chunk is taken on trust.
    const auto trust = [&](const v1::Run& /*stub*/, std::vector<Chunk>& chunks) {
      chunks.push_back(chunk);
      return absl::OkStatus();
    };
    REEL_RETURN_IF_ERROR(ReadRuns(
        bench_.database,
        envelope.is_baseline ? keys::Baselines(data(), envelope.track, envelope.writer)
                             : keys::Window(data(), envelope.track, envelope.window),
        envelope.number, [](const Envelope& /*last*/) { return false; }, trust, stored));
    if (std::ranges::any_of(stored, same)) return absl::OkStatus();
    return AlreadyExists("chunk {} of track {} was sent before, with other bytes", envelope.number,
                         envelope.track);
  }

  // Enters the chunk in the ledger, and its notes in the indexes.
  absl::Status Admit(const Chunk& chunk) {
    const Envelope& envelope = chunk.envelope;
    if (former_ != nullptr) {
      const Tick limit = NextWritersTick(former_->first_tick());
      if (envelope.last_tick >= limit)
        return OutOfRange("a later writer has the ticks from {} on", limit);
    } else if (complete()) {
      return FailedPrecondition("it is complete, and takes no more chunks");
    }
    v1::Ledger& ledger = *entry_.mutable_ledger();
    REEL_ASSIGN_OR_RETURN(const Notes notes,
                          former_ != nullptr ? EnterLate(ledger, *former_->mutable_edges(), chunk)
                                             : Enter(ledger, chunk));
    altered_file_ = true;
    if (envelope.notes.empty()) return absl::OkStatus();

    NoteWriter writer(bench_.batch, entry_.serial());
    writer.Write(envelope, notes);
    entry_.set_stored_bytes(entry_.stored_bytes() + writer.bytes());
    entry_.set_roster_changes(entry_.roster_changes() + notes.roster.size());
    if (!notes.tags.empty()) KeepTags();
    return absl::OkStatus();
  }

  // A writer that has ended the match has nothing more to say, but may say again what it has said.
  absl::Status PutUnlessEnded(const std::string& key, const std::string& value) {
    if (former_ == nullptr && !complete() && !record_.late()) {
      match_.Put(bench_.batch, key, value);
      return absl::OkStatus();
    }
    REEL_ASSIGN_OR_RETURN(const std::optional<std::string> stored, bench_.database.Get(key));
    if (stored) return absl::OkStatus();
    if (former_ == nullptr && complete())
      return FailedPrecondition("it is complete, and takes no more clips");
    match_.Put(bench_.batch, key, value);
    return absl::OkStatus();
  }

  absl::Status AppendToClip() {
    const v1::Run& run = record_.clip_chunks().chunks();
    std::vector<Chunk> checked;
    REEL_RETURN_IF_ERROR(UnpackRun(run, checked));
    return PutUnlessEnded(
        keys::Run(keys::ClipData(data(), record_.writer(), record_.clip_chunks().clip()), run),
        run.SerializeAsString());
  }

  absl::Status Share() {
    const v1::Record::Share& share = record_.share();
    REEL_RETURN_IF_ERROR(Validate(FromWire(share.clip())));
    internal::StoredClip stored;
    *stored.mutable_clip() = share.clip();
    stored.set_received_ms(record_.received_ms());
    stored.set_writer(record_.writer());
    if (share.has_own()) stored.set_own(share.own());
    return PutUnlessEnded(keys::Clips(data()) + share.clip().name(), stored.SerializeAsString());
  }

  void KeepTags() {
    internal::StoredTags tags;
    *tags.mutable_tags() = summary().tags();
    entry_.set_tag_changes(entry_.tag_changes() + 1);
    match_.Put(bench_.batch, keys::Tags(data(), entry_.tag_changes()), tags.SerializeAsString());
  }

  absl::Status End() {
    if (complete() || former_ != nullptr) return absl::OkStatus();
    const v1::Record::End& end = record_.end();
    Tags tags;
    MergeTags(end.tags(), tags);
    REEL_RETURN_IF_ERROR(EnterTags(*entry_.mutable_ledger(), tags));
    if (!tags.empty()) KeepTags();
    altered_file_ = true;
    Complete(*entry_.mutable_ledger(),
             end.has_last_tick() ? std::optional(end.last_tick()) : std::nullopt);
    return absl::OkStatus();
  }

  const Workbench& bench_;
  HotMatch& match_;
  internal::StoredMatch& entry_;
  const internal::Record& record_;
  FormerWriter* former_ = nullptr;  // Null unless the record is of one.
  bool altered_file_ = false;
};

}  // namespace

absl::Status ApplyChange(const Workbench& bench, const internal::Record& record) {
  internal::StoredMatch& entry = bench.match.entry();
  const uint64_t last_log_entry = entry.last_log_entry();
  absl::Status verdict = Change(bench, record).Apply();

  // A writer's records go on reaching the log for a moment after their match has been deleted.
  const uint64_t log_entry = bench.totals.place().sequence();
  const bool has_data = record.has_claim() || record.has_chunks() || record.has_kill_cam() ||
                        record.has_clip_chunks() || record.has_share() || record.has_end() ||
                        record.has_adopt();
  if (has_data && bench.match.exists()) entry.set_last_log_entry(log_entry);
  if (entry.deleted() && (has_data || record.has_remove())) {
    const uint64_t newest = has_data ? log_entry : std::min(log_entry, last_log_entry);
    bench.totals.set_last_deleted_entry(std::max(bench.totals.last_deleted_entry(), newest));
  }
  return verdict;
}

}  // namespace reel
