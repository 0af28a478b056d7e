// The rules for what may come next in a match, and the summary of what has. The store and the
// .reel file both keep their books with these functions, so they cannot disagree about a gap.
#pragma once

#include <optional>
#include <span>

#include "absl/status/statusor.h"

#include "core/model/notes.h"
#include "reel/chunk.h"
#include "reel/v1/match.pb.h"

namespace reel {

using Edges = google::protobuf::Map<uint32_t, v1::Ledger::Edge>;

v1::Ledger NewLedger();

// Whether the chunk's number is one that its writer has already passed.
bool IsRepeat(const Edges& edges, const Envelope& envelope);

// Enters the chunk and returns its notes, or refuses it and changes nothing. The refusal is Aborted
// if all that is wrong is that the chunk before it was lost.
absl::StatusOr<Notes> Enter(v1::Ledger& ledger, const Chunk& chunk);

// The same for a writer that has been taken over from, and so has edges of its own. What later
// writers have said of tags stands.
absl::StatusOr<Notes> EnterLate(v1::Ledger& ledger, Edges& edges, const Chunk& chunk);

// Makes a gap of all that lies between these ranges, which are in order, and forgets all beyond
// them.
void KeepOnly(v1::Summary& summary, std::span<const TickRange> kept);

// Makes a gap of all the match's ticks that lie outside these ranges, which are in order.
void LoseAllBut(v1::Summary& summary, std::span<const TickRange> left);

// Sets the tags that there is room for, or refuses them and changes nothing.
absl::Status EnterTags(v1::Ledger& ledger, const Tags& tags);

// Marks the match complete. If its chunks stop short of `last_tick`, the rest is a gap.
void Complete(v1::Ledger& ledger, std::optional<Tick> last_tick);

// The last tick that a match is known to have reached, whether it was recorded or lost.
std::optional<Tick> LastTick(const MatchInfo& match);

}  // namespace reel
