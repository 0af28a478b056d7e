#include "storage/match/deletion.h"

#include <initializer_list>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/port/random.h"
#include "storage/db/keys.h"
#include "storage/match/kill_cams.h"
#include "storage/match/pins.h"
#include "storage/match/trim_to_pins.h"

namespace reel {
namespace {

void MarkForCompaction(const ApplyContext& context, uint64_t serial) {
  context.batch.Put(keys::Join(keys::kToCompact, serial),
                    keys::Join("", context.entry().applied()));
}

absl::Status DeleteSerials(const ApplyContext& context, std::initializer_list<uint64_t> serials) {
  std::vector<CatalogPlace> places;
  for (const uint64_t serial : serials) {
    if (serial == 0) continue;
    places.push_back({context.summary().played_ms(), serial});
    const std::string data = keys::Data(serial);
    context.batch.Delete(keys::Listing(serial));
    context.batch.DeleteRange(data, keys::PrefixEnd(data));
    MarkForCompaction(context, serial);
  }
  return RemoveFromCatalog(context.database, places, context.batch);
}

}  // namespace

absl::Status DeleteMatch(const ApplyContext& context, bool force) {
  const bool has_pins = context.summary().pinned() || !context.summary().pinned_clips().empty();
  if (has_pins && !force) return FailedPrecondition("it has pins; unpin it, or delete it by force");
  REEL_RETURN_IF_ERROR(DeleteMatchData(context));
  context.entry().Clear();
  context.entry().set_deleted(true);
  return absl::OkStatus();
}

absl::Status WithdrawLink(const ApplyContext& context, const internal::Record::Withdraw& withdraw) {
  const bool is_of_match =
      withdraw.match().empty() || withdraw.match() == context.summary().link().match();
  if (!IsLink(context.entry()) || !is_of_match) return NotFound("there is no such link");
  return DeleteMatch(context, /*force=*/true);
}

absl::Status DeleteMatchData(const ApplyContext& context) {
  internal::StoredMatch& entry = context.entry();
  REEL_RETURN_IF_ERROR(DeleteSerials(context, {entry.serial(), entry.draft().serial()}));
  if (entry.has_kill_cams_from_tick()) DeleteKillCams(context.batch, entry.serial());
  entry.clear_draft();
  context.match.EvictAll();
  return absl::OkStatus();
}

absl::Status DeleteDraft(const ApplyContext& context) {
  REEL_RETURN_IF_ERROR(DeleteSerials(context, {context.entry().draft().serial()}));
  context.entry().clear_draft();
  return absl::OkStatus();
}

absl::Status ExpireMatch(const ApplyContext& context, const internal::Record::Expire& expire) {
  internal::StoredMatch& entry = context.entry();
  const v1::Summary& summary = context.mutable_summary();
  // Retention chose the match a moment ago. It may have been pinned, resumed or replaced since.
  const bool is_replaced = expire.serial() != 0 && expire.serial() != entry.serial();
  if (context.match.live() || summary.pinned() || is_replaced) return absl::OkStatus();

  if (!entry.trimmed()) {
    internal::Record::Pin pin;
    for (const v1::TickRange& highlight : expire.highlights()) {
      *pin.mutable_ticks() = highlight;
      PinTicks(context, pin).IgnoreError();
    }
  }
  std::vector<TickRange> pins;
  for (const v1::TickRange& clip : summary.pinned_clips()) pins.push_back(FromWire(clip));
  if (pins.empty()) return DeleteMatch(context, /*force=*/true);

  // This is set first, so that a match that is too damaged to trim is not tried for ever.
  entry.set_only_pins(true);
  REEL_ASSIGN_OR_RETURN(const bool kept_any, TrimToPins(context, std::move(pins)));
  if (!kept_any) return DeleteMatch(context, /*force=*/true);
  entry.set_trimmed(true);
  ScheduleCompaction(context);
  return DeleteDraft(context);
}

void ScheduleCompaction(const ApplyContext& context) {
  MarkForCompaction(context, context.entry().serial());
}

void ScheduleCatalogCompaction(Batch& batch) {
  // The value is new each time, so that Store::Reclaim can tell when it has been written again.
  batch.Put(keys::kCatalogToCompact, keys::Join("", RandomBits()));
}

}  // namespace reel
