#include "storage/match/append_chunks.h"

#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/model/ledger.h"
#include "core/model/notes.h"
#include "core/model/run.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"
#include "storage/match/duplicate_chunks.h"
#include "storage/match/fence_writers.h"

namespace reel {
namespace {

// A late chunk keeps the time that it comes with, unless it has none or that is in the future.
void SetReceivedTime(const internal::Record& record, Envelope& envelope) {
  const bool keeps_own_time =
      record.late() && envelope.received_ms != 0 && envelope.received_ms <= record.received_ms();
  if (!keeps_own_time) envelope.received_ms = record.received_ms();
}

// Adds the chunk to the match's ledger and returns its notes, or refuses it and changes nothing.
absl::StatusOr<Notes> AdmitChunk(const ApplyContext& context, FormerWriter* former,
                                 const Chunk& chunk) {
  internal::StoredMatch& entry = context.entry();
  if (former == nullptr) {
    if (context.is_complete()) {
      return FailedPrecondition("it is complete, and takes no more chunks");
    }
    return AddToLedger(*entry.mutable_ledger(), chunk);
  }
  const Tick limit = NextWritersTick(entry, former->first_tick());
  if (chunk.envelope.last_tick >= limit) {
    return OutOfRange("a later writer has the ticks from {} on", limit);
  }
  return AddLateToLedger(*entry.mutable_ledger(), *former->mutable_edges(), chunk);
}

void IndexChunkNotes(const ApplyContext& context, const Envelope& envelope, const Notes& notes) {
  if (envelope.notes.empty()) return;
  context.catalog().Add(notes, context.match.index());
  internal::StoredMatch& entry = context.entry();
  IndexWriter index(context.batch, entry.serial(), &context.match.index());
  index.Write(envelope, notes);
  entry.set_stored_bytes(entry.stored_bytes() + index.bytes());
  entry.set_roster_changes(entry.roster_changes() + notes.roster.size());
  if (!notes.tags.empty()) context.match.PutTags(context.batch);
}

}  // namespace

absl::Status AppendChunks(const ApplyContext& context, const internal::Record& record,
                          FormerWriter* former, bool& appended_any) {
  if (record.chunks().writer() != record.writer()) {
    return InvalidArgument("the chunks are another writer's");
  }
  std::vector<Chunk> chunks;
  REEL_RETURN_IF_ERROR(UnpackRun(record.chunks(), chunks));

  // Only the newest windows wait to be sealed. Baselines and a former writer's chunks do not.
  std::vector<Chunk> write_now;
  const auto append = [&](Chunk& chunk) -> absl::Status {
    SetReceivedTime(record, chunk.envelope);
    REEL_ASSIGN_OR_RETURN(const bool drop, ShouldDropAsDuplicate(context, former, chunk));
    if (drop) return absl::OkStatus();
    REEL_ASSIGN_OR_RETURN(const Notes notes, AdmitChunk(context, former, chunk));
    appended_any = true;
    IndexChunkNotes(context, chunk.envelope, notes);
    if (former != nullptr || chunk.envelope.is_baseline) {
      if (former == nullptr) context.match.CacheBaseline(chunk);
      write_now.push_back(std::move(chunk));
    } else {
      context.match.Add(std::move(chunk));
    }
    return absl::OkStatus();
  };
  absl::Status verdict;
  for (Chunk& chunk : chunks) {
    verdict = append(chunk);
    if (!verdict.ok()) break;
  }
  for (const v1::Run& run : RunsOf(write_now)) {
    context.match.Put(context.batch, keys::Run(context.data_prefix(), run),
                      run.SerializeAsString());
  }
  return verdict;
}

}  // namespace reel
