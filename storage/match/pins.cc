#include "storage/match/pins.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "reel/limits.h"

namespace reel {
namespace {

bool LacksAllTicks(const internal::StoredMatch& entry, TickRange ticks) {
  const v1::Summary& summary = entry.ledger().summary();
  if (!summary.has_ticks()) return true;
  if (ticks.to < summary.ticks().from() || ticks.from > summary.ticks().to()) return true;
  // A spool may yet fill a gap, but not once the match has been trimmed.
  const auto covers = [&](const v1::TickRange& gap) { return IsRangeWithin(ticks, FromWire(gap)); };
  return entry.trimmed() && std::ranges::any_of(summary.gaps(), covers);
}

}  // namespace

absl::Status PinTicks(const ApplyContext& context, const internal::Record::Pin& pin) {
  v1::Summary& summary = context.mutable_summary();
  if (!pin.has_ticks()) {
    summary.set_pinned(true);
    return absl::OkStatus();
  }
  const TickRange ticks = FromWire(pin.ticks());
  if (ticks.from < 0 || ticks.from > ticks.to || ticks.to > kMaxTick) {
    return InvalidArgument("ticks {} to {} are no range", ticks.from, ticks.to);
  }
  if (!context.match.live() && LacksAllTicks(context.entry(), ticks)) {
    return OutOfRange("it has none of the ticks from {} to {}", ticks.from, ticks.to);
  }
  const auto is_same = [&](const v1::TickRange& clip) { return FromWire(clip) == ticks; };
  if (std::ranges::any_of(summary.pinned_clips(), is_same)) return absl::OkStatus();
  if (std::cmp_greater_equal(summary.pinned_clips_size(), kMaxPins)) {
    return ResourceExhausted("a match may have {} pinned clips", kMaxPins);
  }
  *summary.add_pinned_clips() = pin.ticks();
  return absl::OkStatus();
}

absl::Status UnpinTicks(const ApplyContext& context, const internal::Record::Pin& pin) {
  v1::Summary& summary = context.mutable_summary();
  const TickRange ticks = pin.has_ticks() ? FromWire(pin.ticks()) : TickRange{0, kMaxTick};
  Repeated<v1::TickRange>& clips = *summary.mutable_pinned_clips();
  const auto removed = std::remove_if(clips.begin(), clips.end(), [&](const v1::TickRange& clip) {
    return IsRangeWithin(FromWire(clip), ticks);
  });
  if (pin.has_ticks() && removed == clips.end()) {
    return NotFound("no pinned clip lies within ticks {} to {}", ticks.from, ticks.to);
  }
  clips.erase(removed, clips.end());
  if (!pin.has_ticks()) summary.set_pinned(false);
  context.entry().set_only_pins(false);
  return absl::OkStatus();
}

}  // namespace reel
