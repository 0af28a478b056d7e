#include "storage/match/replacement.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/ledger.h"
#include "core/model/run.h"
#include "core/model/topics.h"
#include "core/model/wire.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/deletion.h"

namespace reel {
namespace {

// Requires: the match has a draft.
class DraftWriter {
 public:
  explicit DraftWriter(const ApplyContext& context)
      : context_(context),
        draft_(*context.entry().mutable_draft()),
        data_(keys::Data(draft_.serial())),
        catalog_(context.batch, {context.summary().played_ms(), draft_.serial()}) {}

  absl::Status Add(const v1::Run& run) {
    if (run.writer() != draft_.writer()) return InvalidArgument("the chunks are another writer's");
    std::vector<Chunk> chunks;
    REEL_RETURN_IF_ERROR(UnpackRun(run, chunks));
    std::erase_if(chunks, [&](const Chunk& chunk) {
      return IsDuplicate(draft_.ledger().edges(), chunk.envelope);
    });
    IndexWriter index(context_.batch, draft_.serial());
    for (Chunk& chunk : chunks) {
      // A delayed viewer waits no longer for these than for the last chunk that they replace.
      chunk.envelope.received_ms = context_.entry().heard_ms();
      REEL_ASSIGN_OR_RETURN(const Notes notes, AddToLedger(*draft_.mutable_ledger(), chunk));
      index.Write(chunk.envelope, notes);
      catalog_.Add(notes);
      draft_.set_roster_changes(draft_.roster_changes() + notes.roster.size());
    }
    draft_.set_stored_bytes(draft_.stored_bytes() + index.bytes());
    for (const v1::Run& stamped : RunsOf(chunks)) Put(keys::Run(data_, stamped), stamped);
    return absl::OkStatus();
  }

  absl::Status Add(const v1::Record::ClipChunks& own) {
    std::vector<Chunk> checked;
    REEL_RETURN_IF_ERROR(UnpackRun(own.chunks(), checked));
    Put(keys::Run(keys::ClipData(data_, draft_.writer(), own.clip()), own.chunks()), own.chunks());
    return absl::OkStatus();
  }

  absl::Status Add(const v1::Record::Share& share) {
    REEL_RETURN_IF_ERROR(Validate(FromWire(share.clip())));
    internal::StoredClip stored;
    *stored.mutable_clip() = share.clip();
    stored.set_received_ms(context_.entry().heard_ms());
    stored.set_writer(draft_.writer());
    if (share.has_own()) stored.set_own(share.own());
    Put(keys::Clips(data_) + share.clip().name(), stored);
    catalog_.Add(FromWire(share.clip()));
    return absl::OkStatus();
  }

 private:
  void Put(const std::string& key, const google::protobuf::MessageLite& value) {
    draft_.set_stored_bytes(draft_.stored_bytes() + key.size() + value.ByteSizeLong());
    context_.batch.Put(key, value.SerializeAsString());
  }

  const ApplyContext& context_;
  internal::StoredMatch::Draft& draft_;
  const std::string data_;
  CatalogWriter catalog_;
};

absl::Status BeginDraft(const ApplyContext& context, WriterId writer) {
  REEL_RETURN_IF_ERROR(DeleteDraft(context));
  context.totals.set_last_serial(context.totals.last_serial() + 1);
  internal::StoredMatch::Draft& draft = *context.entry().mutable_draft();
  draft.set_writer(writer);
  draft.set_serial(context.totals.last_serial());
  draft.set_base_edition(context.entry().edition());
  *draft.mutable_ledger() = NewLedger();
  return absl::OkStatus();
}

absl::Status CheckDraftFits(const ApplyContext& context, const MatchHeader& header) {
  const internal::StoredMatch& entry = context.entry();
  if (entry.edition() != entry.draft().base_edition()) {
    return Aborted("it has changed since its replacement was begun");
  }
  if (header.id != context.match.id()) {
    return InvalidArgument("its header names match {}", Quoted(header.id));
  }
  const v1::Summary& drafted = entry.draft().ledger().summary();
  const v1::Summary& old = context.summary();
  const auto covers_rest = [&](const v1::TickRange& gap) {
    return gap.from() <= drafted.ticks().to() + 1 && gap.to() >= old.ticks().to();
  };
  const bool reaches_end =
      drafted.ticks().to() == old.ticks().to() || std::ranges::any_of(old.gaps(), covers_rest);
  if (drafted.has_ticks() == old.has_ticks() && reaches_end) return absl::OkStatus();
  return InvalidArgument("its replacement ends at tick {}, and not at {}", drafted.ticks().to(),
                         old.ticks().to());
}

// A match that has been trimmed keeps the segments of the ticks that it lost, since they name its
// clips' maps. They are in no chunk, so a draft cannot have them. Only their maps are carried over.
absl::StatusOr<Notes> SegmentsInGaps(const ApplyContext& context) {
  Notes notes;
  const auto add = [&](std::string_view /*key*/, const v1::Event& segment) {
    const bool is_lost = std::ranges::any_of(context.summary().gaps(), [&](const auto& gap) {
      return gap.from() <= segment.tick() && segment.tick() <= gap.to();
    });
    if (!is_lost) return true;
    Event& kept = notes.events.emplace_back(Event{.tick = segment.tick(), .type = segment.type()});
    for (auto& datum : FromWire(segment).data) {
      if (datum.first == "map" || datum.first == "map_version") kept.data.push_back(datum);
    }
    return true;
  };
  const std::string segments = keys::Topic(context.data_prefix(), topics::kSegments);
  REEL_RETURN_IF_ERROR(ScanMessages<v1::Event>(context.database, segments, "", add));
  return notes;
}

// Every reader is sent the header, and some are not sent the tags that were set later. So a tag
// stays in the new header only if that is where it was. Returns the others.
absl::StatusOr<Tags> TakeLaterTags(const ApplyContext& context, MatchHeader& header) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> packed,
                        context.database.Get(keys::Header(context.data_prefix())));
  REEL_ASSIGN_OR_RETURN(const MatchHeader old_header, UnpackHeader(packed.value_or("")));
  const Tags old_later = FromWire(context.summary().tags());
  Tags later = std::exchange(header.tags, {});
  for (const auto& [key, value] : old_header.tags) {
    if (!old_later.contains(key)) header.tags.insert(later.extract(key));
  }
  return later;
}

// Makes the entry describe the draft, and forgets the writers and the file that the match had.
void TakeDraftIntoEntry(internal::StoredMatch::Draft draft, internal::StoredMatch& entry) {
  entry.set_replaced(true);
  entry.set_serial(draft.serial());
  entry.set_writer(draft.writer());
  entry.set_stored_bytes(draft.stored_bytes());
  entry.set_roster_changes(draft.roster_changes());
  entry.clear_former_writers();
  entry.clear_kill_cams_from_tick();
  entry.clear_file();

  v1::Ledger& drafted = *draft.mutable_ledger();
  v1::Summary& summary = *entry.mutable_ledger()->mutable_summary();
  entry.mutable_ledger()->mutable_edges()->swap(*drafted.mutable_edges());
  summary.mutable_tracks()->Swap(drafted.mutable_summary()->mutable_tracks());
  summary.set_bytes(drafted.summary().bytes());
  summary.set_windows(drafted.summary().windows());
}

absl::Status FinishDraft(const ApplyContext& context, const v1::ReplaceRequest::Finish& finish) {
  REEL_ASSIGN_OR_RETURN(MatchHeader header, UnpackHeader(finish.packed_header()));
  REEL_RETURN_IF_ERROR(ValidateTags(FromWire(finish.private_tags())));
  REEL_RETURN_IF_ERROR(CheckDraftFits(context, header));
  REEL_ASSIGN_OR_RETURN(const Tags later_tags, TakeLaterTags(context, header));
  REEL_ASSIGN_OR_RETURN(const Notes lost_segments, SegmentsInGaps(context));

  internal::StoredMatch& entry = context.entry();
  internal::StoredMatch::Draft draft = std::move(*entry.mutable_draft());
  entry.clear_draft();
  REEL_RETURN_IF_ERROR(DeleteMatchData(context));
  TakeDraftIntoEntry(std::move(draft), entry);

  SetTags(later_tags, *context.mutable_summary().mutable_tags());
  *context.mutable_summary().mutable_private_tags() = finish.private_tags();
  context.match.PutTags(context.batch);
  context.match.Put(context.batch, keys::Header(context.data_prefix()), PackHeader(header));
  context.match.Put(context.batch, keys::Listing(entry.serial()),
                    ListingOf(header).SerializeAsString());
  IndexWriter(context.batch, entry.serial()).Write(Envelope(), lost_segments);

  CatalogWriter catalog = context.catalog();
  catalog.Add(header);
  catalog.Add(context.summary());
  catalog.Add(lost_segments);
  return absl::OkStatus();
}

}  // namespace

absl::Status ReplaceMatch(const ApplyContext& context, const v1::ReplaceRequest& request) {
  const internal::StoredMatch& entry = context.entry();
  if (request.draft() == 0) return InvalidArgument("a draft's number cannot be 0");
  // Deleting the old keys reads the index, which must by then have all of the draft.
  if (request.has_finish() && !request.runs().empty()) {
    return InvalidArgument("the request that finishes a draft cannot have runs");
  }
  if (entry.replaced() && entry.writer() == request.draft()) return absl::OkStatus();
  if (context.match.live()) return FailedPrecondition("it is still being recorded");
  if (entry.draft().writer() != request.draft()) {
    if (!request.begin()) return Aborted("another replacement of it has been begun");
    REEL_RETURN_IF_ERROR(BeginDraft(context, request.draft()));
  }

  const auto add_all = [&] {
    DraftWriter writer(context);
    for (const auto& run : request.runs()) REEL_RETURN_IF_ERROR(writer.Add(run));
    for (const auto& own : request.clip_chunks()) REEL_RETURN_IF_ERROR(writer.Add(own));
    for (const auto& share : request.shares()) REEL_RETURN_IF_ERROR(writer.Add(share));
    return absl::OkStatus();
  };
  absl::Status status = add_all();
  if (status.ok() && request.has_finish()) status = FinishDraft(context, request.finish());
  // What is refused may be half written, so its draft must never be finished.
  if (!status.ok() && entry.has_draft()) context.entry().mutable_draft()->clear_writer();
  return status;
}

}  // namespace reel
