// The rules for what may come next in a match, and the summary of what has. The store and the
// .reel file both keep their books with these functions, so they cannot disagree about a gap.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "reel/chunk.h"
#include "reel/v1/match.pb.h"

namespace reel {

v1::Ledger NewLedger();

// Whether the chunk's number is one that its writer has already passed.
bool IsRepeat(const v1::Ledger& ledger, const Envelope& envelope);

// Enters the chunk and returns its notes, or refuses it and changes nothing.
absl::StatusOr<Notes> Enter(v1::Ledger& ledger, const Chunk& chunk);

// Marks the match complete. If its chunks stop short of `last_tick`, the rest is a gap.
void Complete(v1::Ledger& ledger, std::optional<Tick> last_tick);

}  // namespace reel
