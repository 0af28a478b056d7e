#include "storage/match/data_loss.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/model/ledger.h"
#include "core/model/notes.h"
#include "core/model/run.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/rewrite_entries.h"

namespace reel {
namespace {

// The ranges of ticks that the main track can still play, in order.
absl::StatusOr<std::vector<TickRange>> TicksLeft(const Database& database,
                                                 const std::string& data) {
  using ChunkId = std::pair<WriterId, uint64_t>;
  std::set<ChunkId> baselines;  // They take numbers too.
  REEL_RETURN_IF_ERROR(ScanMessages<v1::Run>(database,
                                             keys::Join(keys::Baselines(data), kMainTrack), "",
                                             [&](std::string_view /*key*/, const v1::Run& run) {
                                               baselines.emplace(run.writer(), run.first_number());
                                               return true;
                                             }));

  std::vector<TickRange> left;
  std::optional<ChunkId> next;
  REEL_RETURN_IF_ERROR(ScanMessages<v1::Run>(
      database, keys::Windows(data, kMainTrack), "", [&](std::string_view key, const v1::Run& run) {
        while (next && baselines.contains(*next)) ++next->second;
        const bool follows = next == ChunkId(run.writer(), run.first_number());
        const bool has_baseline =
            !run.has_baseline() || baselines.contains({run.writer(), run.baseline()});
        if (!has_baseline || (!follows && !OpensWindow(run))) return true;
        if (!follows) left.push_back({run.window(), run.window()});
        left.back().to = LastTickOf(run);
        next = {run.writer(), keys::Number(key, 1) + 1};
        return true;
      }));
  return left;
}

// Events and the roster are in their chunks too, unless those have been archived.
absl::Status RewriteNotes(const Database& database, uint64_t serial, Batch& batch) {
  NoteWriter writer(batch, serial);
  const auto rewrite = [&](std::string_view /*key*/, const v1::Run& run) {
    std::vector<Chunk> chunks;
    if (!IsStub(run)) UnpackRun(run, chunks).IgnoreError();
    for (const Chunk& chunk : chunks)
      writer.Write(chunk.envelope, Notes::Parse(chunk.envelope).value_or(Notes()));
    return true;
  };
  return ScanMessages<v1::Run>(database, keys::Windows(keys::Data(serial)), "", rewrite);
}

absl::StatusOr<MatchHeader> HeaderOf(const Database& database, uint64_t serial) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> packed,
                        database.Get(keys::Header(keys::Data(serial))));
  return UnpackHeader(packed.value_or(""));
}

absl::Status RewriteListing(const Database& database, uint64_t serial, Batch& batch) {
  REEL_ASSIGN_OR_RETURN(const MatchHeader header, HeaderOf(database, serial));
  batch.Put(keys::Listing(serial), ListingOf(header).SerializeAsString());
  return absl::OkStatus();
}

absl::Status MendData(const Database& database, internal::StoredMatch& entry, Batch& batch) {
  entry.set_lost_data(true);
  REEL_ASSIGN_OR_RETURN(const std::vector<TickRange> left,
                        TicksLeft(database, keys::Data(entry.serial())));
  LoseAllBut(*entry.mutable_ledger()->mutable_summary(), left);
  return RewriteNotes(database, entry.serial(), batch);
}

// Their data is whole, and a salvage can bring them back from it.
absl::StatusOr<std::vector<std::string>> MatchesWithoutEntries(const Database& database) {
  std::vector<std::string> ids;
  for (uint64_t serial = UINT64_MAX;;) {
    REEL_ASSIGN_OR_RETURN(serial, NewestSerial(database, serial - 1));
    if (serial == 0) return ids;
    const absl::StatusOr<MatchHeader> header = HeaderOf(database, serial);
    if (!header.ok()) continue;
    REEL_ASSIGN_OR_RETURN(const std::optional<std::string> entry,
                          database.Get(keys::Match(header->id)));
    if (!entry) ids.push_back(header->id);
  }
}

}  // namespace

absl::StatusOr<uint64_t> NewestSerial(const Database& database, uint64_t at_most) {
  uint64_t serial = 0;
  const auto take_first = [&](std::string_view key, std::string_view /*value*/) {
    serial = ~keys::Number(key);
    return false;
  };
  REEL_RETURN_IF_ERROR(
      database.Scan(keys::kData, keys::Join("", ~at_most), Direction::kForward, take_first));
  return serial;
}

absl::StatusOr<Losses> Mend(Database& database, internal::Totals& totals,
                            std::span<const Hole> holes) {
  Losses losses;
  const auto mend = [&](const std::string& id, internal::StoredMatch& entry, Batch& batch) {
    const uint64_t serial = entry.serial();
    if (serial == 0) return absl::OkStatus();
    absl::Status status;
    if (Touches(holes, keys::Listing(serial))) status = RewriteListing(database, serial, batch);
    if (Touches(holes, keys::Data(serial))) {
      losses.damaged.push_back(id);
      status.Update(MendData(database, entry, batch));
    }
    // Any other damage is reported by whatever reads it, until a compaction meets that too.
    return absl::IsUnavailable(status) ? status : absl::OkStatus();
  };
  REEL_RETURN_IF_ERROR(RewriteEntries(database, totals, mend));
  if (Touches(holes, keys::kMatches))
    losses.missing = MatchesWithoutEntries(database).value_or(std::vector<std::string>());
  return losses;
}

}  // namespace reel
