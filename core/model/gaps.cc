#include "core/model/gaps.h"

#include <algorithm>
#include <utility>

#include "core/model/wire.h"

namespace reel {
namespace {

// Does nothing if the range is empty.
void AddGap(v1::Summary& summary, TickRange gap) {
  if (gap.from <= gap.to) *summary.add_gaps() = ToWire(gap);
}

}  // namespace

void MarkGapBefore(v1::Summary& summary, Tick tick) {
  if (summary.has_ticks()) AddGap(summary, {summary.ticks().to() + 1, tick - 1});
}

void FillGap(v1::Summary& summary, TickRange ticks) {
  const TickRange before = summary.has_ticks() ? FromWire(summary.ticks()) : ticks;
  const Repeated<v1::TickRange> gaps = std::exchange(*summary.mutable_gaps(), {});
  // A match that ended later than its last chunk has a gap after its last tick.
  const Tick last_known = gaps.empty() ? before.to : std::max(before.to, gaps.rbegin()->to());

  AddGap(summary, {ticks.to + 1, before.from - 1});
  for (const v1::TickRange& gap : gaps) {
    // Each keeps the part before the new ticks, and the part after them.
    AddGap(summary, {gap.from(), std::min(gap.to(), ticks.from - 1)});
    AddGap(summary, {std::max(gap.from(), ticks.to + 1), gap.to()});
  }
  AddGap(summary, {last_known + 1, ticks.from - 1});
  *summary.mutable_ticks() =
      ToWire(TickRange{std::min(before.from, ticks.from), std::max(before.to, ticks.to)});
}

void TrimToRanges(v1::Summary& summary, std::span<const TickRange> kept) {
  const Repeated<v1::TickRange> gaps = std::exchange(*summary.mutable_gaps(), {});
  for (size_t i = 0; i < kept.size(); ++i) {
    if (i > 0) AddGap(summary, {kept[i - 1].to + 1, kept[i].from - 1});
    for (const v1::TickRange& gap : gaps) {
      AddGap(summary, {std::max(gap.from(), kept[i].from), std::min(gap.to(), kept[i].to)});
    }
  }
  *summary.mutable_ticks() = ToWire(TickRange{kept.front().from, kept.back().to});
}

void MarkGapsOutside(v1::Summary& summary, std::span<const TickRange> playable) {
  if (!summary.has_ticks()) return;
  const Tick last_lost = summary.gaps().empty() ? 0 : summary.gaps().rbegin()->to();
  const Tick last_known = std::max(summary.ticks().to(), last_lost);
  summary.clear_gaps();
  Tick next = summary.ticks().from();
  for (const TickRange range : playable) {
    AddGap(summary, {next, range.from - 1});
    next = range.to + 1;
  }
  AddGap(summary, {next, last_known});
}

}  // namespace reel
