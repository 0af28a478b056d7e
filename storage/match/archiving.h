// The records that move a match's chunks to the archive, and bring its entry back from there.
#pragma once

#include "absl/status/status.h"

#include "storage/match/apply_context.h"

namespace reel {

// Replaces the match's runs by stubs, which say where each run is in the archived file. It leaves
// them alone if the match has changed since that file was made.
void ArchiveMatch(const ApplyContext& context, const internal::Record::Archive& archive);

// Restores a match from its card: the copy of its entry, indexes and stubs that is kept in the
// bucket. Fails with AlreadyExists if the store has deleted the match, or has as new a state of it.
absl::Status AdoptMatch(const ApplyContext& context, const internal::Card& card);

}  // namespace reel
