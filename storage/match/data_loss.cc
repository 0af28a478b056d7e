#include "storage/match/data_loss.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/model/gaps.h"
#include "core/model/notes.h"
#include "core/model/run.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/rewrite_entries.h"
#include "storage/match/upgrade.h"

namespace reel {
namespace {

// Returns the ranges of ticks that the main track can still play, in order.
absl::StatusOr<std::vector<TickRange>> PlayableTicks(const Database& database,
                                                     const std::string& data) {
  using ChunkId = std::pair<WriterId, uint64_t>;
  std::set<ChunkId> baselines;
  const auto add_baseline = [&](std::string_view /*key*/, const v1::Run& run) {
    baselines.emplace(run.writer(), run.first_number());
    return true;
  };
  REEL_RETURN_IF_ERROR(ScanMessages<v1::Run>(
      database, keys::Join(keys::Baselines(data), kMainTrack), "", add_baseline));

  std::vector<TickRange> playable;
  std::optional<ChunkId> expected;  // The chunk that would continue the last range.
  const auto add_run = [&](std::string_view key, const v1::Run& run) {
    // Baselines are numbered in the same sequence as the windows' chunks.
    while (expected && baselines.contains(*expected)) ++expected->second;
    const bool follows = expected == ChunkId(run.writer(), run.first_number());
    const bool lacks_baseline =
        run.has_baseline() && !baselines.contains({run.writer(), run.baseline()});
    if (lacks_baseline || (!follows && !OpensWindow(run))) return true;
    if (!follows) playable.push_back({run.window(), run.window()});
    playable.back().to = LastTickOf(run);
    const uint64_t last_number = keys::Number(key, 1);
    expected = {run.writer(), last_number + 1};
    return true;
  };
  REEL_RETURN_IF_ERROR(
      ScanMessages<v1::Run>(database, keys::Windows(data, kMainTrack), "", add_run));
  return playable;
}

// Rebuilds the indexes of events and the roster from the chunks' notes. It skips archived chunks.
absl::Status RebuildIndexes(const Database& database, uint64_t serial, Batch& batch) {
  IndexWriter writer(batch, serial);
  const auto rewrite = [&](std::string_view /*key*/, const v1::Run& run) {
    std::vector<Chunk> chunks;
    if (!IsStub(run)) UnpackRun(run, chunks).IgnoreError();
    for (const Chunk& chunk : chunks) {
      writer.Write(chunk.envelope, Notes::Parse(chunk.envelope).value_or(Notes()));
    }
    return true;
  };
  return ScanMessages<v1::Run>(database, keys::Windows(keys::Data(serial)), "", rewrite);
}

absl::StatusOr<MatchHeader> ReadStoredHeader(const Database& database, uint64_t serial) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> packed,
                        database.Get(keys::Header(keys::Data(serial))));
  return UnpackHeader(packed.value_or(""));
}

absl::Status RewriteListing(const Database& database, uint64_t serial, Batch& batch) {
  REEL_ASSIGN_OR_RETURN(const MatchHeader header, ReadStoredHeader(database, serial));
  batch.Put(keys::Listing(serial), ListingOf(header).SerializeAsString());
  return absl::OkStatus();
}

absl::Status RepairMatchData(const Database& database, internal::StoredMatch& entry, Batch& batch) {
  entry.set_lost_data(true);
  REEL_ASSIGN_OR_RETURN(const std::vector<TickRange> playable,
                        PlayableTicks(database, keys::Data(entry.serial())));
  MarkGapsOutside(*entry.mutable_ledger()->mutable_summary(), playable);
  return RebuildIndexes(database, entry.serial(), batch);
}

// These matches still have their data, from which a salvage can bring them back.
absl::StatusOr<std::vector<std::string>> MatchesWithoutEntries(const Database& database) {
  std::vector<std::string> ids;
  uint64_t serial = UINT64_MAX;
  while (true) {
    REEL_ASSIGN_OR_RETURN(serial, NewestSerial(database, serial - 1));
    if (serial == 0) return ids;
    const absl::StatusOr<MatchHeader> header = ReadStoredHeader(database, serial);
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

absl::StatusOr<LossReport> AccountForLostRanges(Database& database, internal::Totals& totals,
                                                std::span<const LostRange> lost_ranges) {
  LossReport loss_report;
  const bool has_lost_terms = OverlapsPrefix(lost_ranges, keys::kPostings) ||
                              OverlapsPrefix(lost_ranges, keys::kTermsOfMatches) ||
                              OverlapsPrefix(lost_ranges, keys::kSuffixes);
  const auto repair = [&](const std::string& id, internal::StoredMatch& entry, Batch& batch) {
    const uint64_t serial = entry.serial();
    if (serial == 0) return absl::OkStatus();
    absl::Status status;
    if (OverlapsPrefix(lost_ranges, keys::Listing(serial))) {
      status = RewriteListing(database, serial, batch);
    }
    if (OverlapsPrefix(lost_ranges, keys::Data(serial))) {
      loss_report.damaged.push_back(id);
      status.Update(RepairMatchData(database, entry, batch));
    }
    if (has_lost_terms) status.Update(AddToCatalog(database, entry, batch));
    // Any other damage is reported by whatever reads it, until a compaction meets that too.
    return absl::IsUnavailable(status) ? status : absl::OkStatus();
  };
  REEL_RETURN_IF_ERROR(RewriteEntries(database, totals, repair));
  if (OverlapsPrefix(lost_ranges, keys::kMatches)) {
    loss_report.missing = MatchesWithoutEntries(database).value_or(std::vector<std::string>());
  }
  return loss_report;
}

}  // namespace reel
