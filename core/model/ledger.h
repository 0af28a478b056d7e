// A ledger is a match's running state. It has the match's summary (its ticks, gaps, tracks and
// size), and for each track an edge: where the track's last chunk ended, which decides what may
// come next. The store and the .reel file both use these functions, so they cannot disagree about a
// gap.
#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "core/model/notes.h"
#include "reel/chunk.h"
#include "reel/v1/match.pb.h"

namespace reel {

using Edges = google::protobuf::Map<uint32_t, v1::Ledger::Edge>;  // By track.

// The ledger of a match that has only its main track, and no chunks yet.
v1::Ledger NewLedger();

// Whether the chunk's number is one that its writer has already passed.
bool IsDuplicate(const Edges& edges, const Envelope& envelope);

// Adds the chunk and returns its notes, or refuses it and changes nothing. The refusal is Aborted
// if all that is wrong is that the chunk before it was lost.
absl::StatusOr<Notes> AddToLedger(v1::Ledger& ledger, const Chunk& chunk);

// The same for a late chunk of a former writer, which has edges of its own. It does not overwrite
// the tags that the match has, since a later writer may have set them.
absl::StatusOr<Notes> AddLateToLedger(v1::Ledger& ledger, Edges& edges, const Chunk& chunk);

// Sets the tags that there is room for, or refuses them and changes nothing.
absl::Status AddTagsToLedger(v1::Ledger& ledger, const Tags& tags);

// Marks the match complete. If its chunks stop short of `last_tick`, the rest is a gap.
void MarkComplete(v1::Ledger& ledger, std::optional<Tick> last_tick);

// The last tick that a match is known to have reached, whether it was recorded or lost.
std::optional<Tick> LastTick(const MatchInfo& match);

}  // namespace reel
