// The records by which a match's chunks leave for the archive, and its entry comes back from there.
#include <set>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"
#include "storage/match/apply_record.h"

namespace reel {

void ArchiveMatch(const Workbench& bench, const internal::Record::Archive& archive) {
  internal::StoredMatch& entry = bench.match.entry();
  entry.clear_bucket_edition();  // Either way, the bucket now has a file that is not needed.
  if (!bench.match.exists() || bench.match.live() || !NeedsFile(entry) ||
      archive.file().edition() != entry.chunks_edition())
    return;
  const std::string data = keys::Data(entry.serial());
  bench.batch.DeleteRange(keys::Baselines(data), keys::Past(keys::Windows(data)));
  for (const v1::Run& stub : archive.runs())
    bench.batch.Put(keys::Run(data, stub), stub.SerializeAsString());
  *entry.mutable_file() = archive.file();
  MarkWaste(bench);
}

absl::Status AdoptMatch(const Workbench& bench, const internal::Card& card) {
  internal::StoredMatch& entry = bench.match.entry();
  const bool replaces = Supersedes(card.entry(), entry);
  if (!replaces && (bench.match.exists() || entry.deleted()))
    return AlreadyExists("its id is taken");
  std::set<std::string> players;
  absl::StatusOr<MatchHeader> header = DataLoss("it has lost its header");
  for (const internal::Pair& pair : card.pairs()) {
    if (pair.key() == keys::Header("")) header = UnpackHeader(pair.value());
    if (v1::Event event;
        pair.key().starts_with(keys::Events("")) && ParseQuietly(pair.value(), event))
      players.insert({event.actor(), event.target()});
    if (v1::Player player;
        pair.key().starts_with(keys::Roster("")) && ParseQuietly(pair.value(), player))
      players.insert(player.id());
  }
  REEL_RETURN_IF_ERROR(header.status());

  if (replaces) {
    bench.batch.DeleteRange(keys::Data(entry.serial()), keys::Past(keys::Data(entry.serial())));
    DeleteKillCams(bench.batch, entry.serial());
    MarkWaste(bench);
    bench.match.KeepNothing();
  } else {
    bench.totals.set_last_serial(bench.totals.last_serial() + 1);
  }
  const uint64_t serial = replaces ? entry.serial() : bench.totals.last_serial();
  entry = card.entry();
  entry.set_serial(serial);
  entry.mutable_ledger()->mutable_summary()->clear_players();  // Cards before format 3 list them.
  NoteWriter notes(bench.batch, serial);
  for (const internal::Pair& pair : card.pairs()) {
    bench.batch.Put(keys::Data(serial) + pair.key(), pair.value());
    notes.WriteCopies(pair.key(), pair.value());
  }
  for (const std::string& player : players) notes.WritePlayer(player);
  bench.batch.Put(keys::Listing(serial), ListingOf(*header).SerializeAsString());
  return absl::OkStatus();
}

}  // namespace reel
