#include "storage/match/fence_writers.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/status.h"
#include "core/model/ledger.h"
#include "core/model/wire.h"
#include "reel/limits.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

// Another track may have got a chunk further than the main one before its writer died.
Tick LastTickOfAnyTrack(const Edges& edges) {
  Tick last_tick = -1;
  for (const auto& [track, edge] : edges) {
    if (edge.has_window()) last_tick = std::max(last_tick, edge.last_tick());
  }
  return last_tick;
}

absl::Status CheckSameRecording(const ApplyContext& context, const internal::Record::Claim& claim) {
  REEL_ASSIGN_OR_RETURN(const MatchHeader header, UnpackHeader(claim.packed_header()));
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> packed,
                        context.database.Get(keys::Header(context.data_prefix())));
  REEL_ASSIGN_OR_RETURN(const MatchHeader stored, UnpackHeader(packed.value_or("")));
  if (header.origin != stored.origin) return AlreadyExists("its id is taken by another recording");
  if (header.schema != stored.schema || header.tick_rate != stored.tick_rate) {
    return AlreadyExists("its id is taken by a match with another schema or tick rate");
  }
  if (header.axes != stored.axes) {
    return AlreadyExists("its id is taken by a match with other axes");
  }
  return absl::OkStatus();
}

// Each writer starts with an empty roster, since it could not say that a player whom it has never
// seen has left.
void ClearRosterAt(const ApplyContext& context, Tick tick) {
  internal::StoredMatch& entry = context.entry();
  IndexWriter index(context.batch, entry.serial(), &context.match.index());
  index.WriteEmptyRoster(tick);
  entry.set_stored_bytes(entry.stored_bytes() + index.bytes());
  entry.set_roster_changes(entry.roster_changes() + 1);
}

// Makes the present writer a former one, which RefuseIfFenced then refuses.
void FenceCurrentWriter(internal::StoredMatch& entry) {
  FormerWriter& former = *entry.add_former_writers();
  former.set_writer(entry.writer());
  former.set_first_tick(entry.writers_first_tick());
  for (const auto& [track, edge] : entry.ledger().edges()) {
    if (edge.writer() == entry.writer()) (*former.mutable_edges())[track] = edge;
  }
}

absl::Status TakeOverMatch(const ApplyContext& context, const internal::Record& record) {
  if (context.is_complete()) return AlreadyExists("its id is taken by a match that is complete");
  if (record.late() && context.match.live()) {
    return FailedPrecondition("an earlier writer is still recording it");
  }
  internal::StoredMatch& entry = context.entry();
  const v1::Summary& summary = context.summary();
  const Tick first_tick = record.claim().first_tick();
  const Tick last_main_tick = summary.has_ticks() ? summary.ticks().to() : -1;
  const Tick reached = std::max(last_main_tick, LastTickOfAnyTrack(entry.ledger().edges()));
  if (first_tick <= reached) {
    return AlreadyExists("it has reached tick {}, so a new writer cannot start at tick {}", reached,
                         first_tick);
  }

  FenceCurrentWriter(entry);
  entry.set_writer(record.writer());
  entry.set_writers_first_tick(first_tick);
  entry.set_cuts_kill_cams(record.claim().cuts_kill_cams());
  ClearRosterAt(context, first_tick);
  // The former writer may yet add chunks, and the windows in memory would lack those.
  context.match.EvictAll();
  return absl::OkStatus();
}

// Adds a writer that the service never heard from while it ran, and whose spool has now arrived.
absl::Status InsertFormerWriter(const ApplyContext& context, WriterId writer, Tick first_tick) {
  internal::StoredMatch& entry = context.entry();
  for (const FormerWriter& other : entry.former_writers()) {
    const Tick last_tick = std::max(other.first_tick(), LastTickOfAnyTrack(other.edges()));
    if (other.first_tick() <= first_tick && first_tick <= last_tick) {
      return AlreadyExists("another writer has recorded tick {}, where this one starts",
                           first_tick);
    }
  }
  FormerWriter& former = *entry.add_former_writers();
  former.set_writer(writer);
  former.set_first_tick(first_tick);
  ClearRosterAt(context, first_tick);
  ClearRosterAt(context, NextWritersTick(entry, first_tick));
  return absl::OkStatus();
}

// Every copy of the entry carries its former writers, so the oldest is forgotten when there are too
// many. It stays fenced, because claims that start before `writers_from_tick` are refused.
void LimitFormerWriters(internal::StoredMatch& entry) {
  Repeated<FormerWriter>& formers = *entry.mutable_former_writers();
  if (std::cmp_less(formers.size(), kMaxWriters)) return;
  const auto oldest = [&] {
    return std::ranges::min_element(formers, {}, &FormerWriter::first_tick);
  };
  formers.erase(oldest());
  entry.set_writers_from_tick(oldest()->first_tick());
}

}  // namespace

absl::StatusOr<FormerWriter*> RefuseIfFenced(internal::StoredMatch& entry,
                                             const internal::Record& record) {
  if (record.writer() == entry.writer()) return nullptr;
  Repeated<FormerWriter>& formers = *entry.mutable_former_writers();
  const auto former = std::ranges::find(formers, record.writer(), &FormerWriter::writer);
  if (former == formers.end()) {
    if (record.has_claim()) return nullptr;
    return FailedPrecondition("this writer has no claim on it");
  }
  if (!record.late()) {
    return FailedPrecondition("another writer has taken it over, and this one is fenced");
  }
  return &*former;
}

absl::Status ClaimMatch(const ApplyContext& context, const internal::Record& record,
                        const FormerWriter* former) {
  REEL_RETURN_IF_ERROR(CheckSameRecording(context, record.claim()));
  internal::StoredMatch& entry = context.entry();
  const bool has_claimed_before = record.writer() == entry.writer() || former != nullptr;
  if (has_claimed_before) return absl::OkStatus();

  const Tick first_tick = record.claim().first_tick();
  if (first_tick < entry.writers_from_tick()) {
    return AlreadyExists("it has had {} writers since tick {}, where this one starts", kMaxWriters,
                         first_tick);
  }
  if (record.late() && first_tick < entry.writers_first_tick()) {
    REEL_RETURN_IF_ERROR(InsertFormerWriter(context, record.writer(), first_tick));
  } else {
    REEL_RETURN_IF_ERROR(TakeOverMatch(context, record));
  }
  LimitFormerWriters(entry);
  return absl::OkStatus();
}

Tick NextWritersTick(const internal::StoredMatch& entry, Tick first_tick) {
  Tick next = entry.writers_first_tick();
  for (const FormerWriter& other : entry.former_writers()) {
    if (other.first_tick() > first_tick) next = std::min(next, other.first_tick());
  }
  return next;
}

}  // namespace reel
