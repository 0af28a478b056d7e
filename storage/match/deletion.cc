#include "storage/match/deletion.h"

#include <set>
#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/kill_cams.h"
#include "storage/match/pins.h"
#include "storage/match/trim_to_pins.h"

namespace reel {
namespace {

// Damage must not keep a match from being deleted, so this returns the players that it can read.
absl::StatusOr<std::set<std::string>> ReadMatchPlayers(const Database& database,
                                                       const std::string& data) {
  std::set<std::string> players;
  const auto add_from_event = [&](std::string_view /*key*/, const v1::Event& event) {
    players.insert({event.actor(), event.target()});
    return true;
  };
  const auto add_from_roster = [&](std::string_view /*key*/, const v1::Player& player) {
    players.insert(player.id());
    return true;
  };
  REEL_RETURN_IF_ERROR(
      IgnoreDataLoss(ScanMessages<v1::Event>(database, keys::Events(data), "", add_from_event)));
  REEL_RETURN_IF_ERROR(
      IgnoreDataLoss(ScanMessages<v1::Player>(database, keys::Roster(data), "", add_from_roster)));
  return players;
}

}  // namespace

absl::Status DeleteMatch(const ApplyContext& context, bool force) {
  internal::StoredMatch& entry = context.entry();
  const bool has_pins = context.summary().pinned() || !context.summary().pinned_clips().empty();
  if (has_pins && !force) return FailedPrecondition("it has pins; unpin it, or delete it by force");

  const std::string data = context.data_prefix();
  REEL_ASSIGN_OR_RETURN(const std::set<std::string> players,
                        ReadMatchPlayers(context.database, data));
  for (const std::string& player : players) {
    context.batch.Delete(keys::Join(keys::MatchesOf(player), entry.serial()));
  }
  context.batch.Delete(keys::Listing(entry.serial()));
  context.batch.DeleteRange(data, keys::PrefixEnd(data));
  if (entry.has_kill_cams_from_tick()) DeleteKillCams(context.batch, entry.serial());
  ScheduleCompaction(context);

  context.match.EvictAll();
  entry.Clear();
  entry.set_deleted(true);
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
  return absl::OkStatus();
}

void ScheduleCompaction(const ApplyContext& context) {
  context.batch.Put(keys::Join(keys::kToCompact, context.entry().serial()),
                    keys::Join("", context.entry().applied()));
}

}  // namespace reel
