// A gap is a range of a match's ticks that were lost. Ticks that a game skips are not a gap. Every
// gap, in a store or in a file, is marked by one of these functions.
#pragma once

#include <span>

#include "reel/match.h"
#include "reel/v1/match.pb.h"

namespace reel {

// Marks as a gap the ticks between the match's last and `tick`. The ledger calls this when a chunk
// does not continue the one before it, as after a jump in numbers or a change of writer, and when a
// match ends later than its last chunk.
void MarkGapBefore(v1::Summary& summary, Tick tick);

// Adds ticks that have arrived late. They may fill some of a gap. They may also lie before the
// match's first tick or past its last, in which case the ticks between become a gap.
void FillGap(v1::Summary& summary, TickRange ticks);

// Makes the match run from the first of these ranges to the last, with gaps between them.
// Requires: there is at least one, and they are in order.
void TrimToRanges(v1::Summary& summary, std::span<const TickRange> kept);

// Marks as gaps all the match's ticks that lie outside these ranges, which must be in order.
void MarkGapsOutside(v1::Summary& summary, std::span<const TickRange> playable);

}  // namespace reel
