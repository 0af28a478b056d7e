#include "storage/match/archiving.h"

#include "core/base/status.h"
#include "core/model/wire.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"
#include "storage/match/deletion.h"

namespace reel {
namespace {

absl::StatusOr<MatchHeader> HeaderInCard(const internal::Card& card) {
  absl::StatusOr<MatchHeader> header = DataLoss("it has lost its header");
  for (const internal::Pair& pair : card.pairs()) {
    if (pair.key() == keys::Header("")) header = UnpackHeader(pair.value());
  }
  return header;
}

}  // namespace

void ArchiveMatch(const ApplyContext& context, const internal::Record::Archive& archive) {
  internal::StoredMatch& entry = context.entry();
  // Whether or not this file is used, the bucket now holds one that is not needed.
  entry.clear_bucket_edition();
  const bool is_closed = context.match.exists() && !context.match.live();
  const bool is_current = archive.file().edition() == entry.chunks_edition();
  if (!is_closed || !NeedsFile(entry) || !is_current) return;

  const std::string data = context.data_prefix();
  context.batch.DeleteRange(keys::Baselines(data), keys::PrefixEnd(keys::Windows(data)));
  for (const v1::Run& stub : archive.runs()) {
    context.batch.Put(keys::Run(data, stub), stub.SerializeAsString());
  }
  *entry.mutable_file() = archive.file();
  ScheduleCompaction(context);
}

absl::Status AdoptMatch(const ApplyContext& context, const internal::Card& card) {
  internal::StoredMatch& entry = context.entry();
  const bool replaces = Supersedes(card.entry(), entry);
  if (!replaces && (context.match.exists() || entry.deleted())) {
    return AlreadyExists("its id is taken");
  }
  REEL_ASSIGN_OR_RETURN(const MatchHeader header, HeaderInCard(card));

  if (replaces) {
    REEL_RETURN_IF_ERROR(DeleteMatchData(context));
    if (card.entry().replaced()) ScheduleCatalogCompaction(context.batch);
  } else {
    context.totals.set_last_serial(context.totals.last_serial() + 1);
  }
  const uint64_t serial = replaces ? entry.serial() : context.totals.last_serial();
  entry = card.entry();
  entry.set_serial(serial);
  context.mutable_summary().clear_players();  // Cards before format 3 list them.
  entry.clear_draft();
  SetPlayedTime(entry, header.start_ms);

  CatalogWriter catalog = context.catalog();
  catalog.Add(context.summary());
  IndexWriter index(context.batch, serial);
  for (const internal::Pair& pair : card.pairs()) {
    context.batch.Put(keys::Data(serial) + pair.key(), pair.value());
    index.WriteSecondaryKeys(pair.key(), pair.value());
    catalog.AddStoredKey(pair.key(), pair.value());
  }
  context.batch.Put(keys::Listing(serial), ListingOf(header).SerializeAsString());
  return absl::OkStatus();
}

}  // namespace reel
