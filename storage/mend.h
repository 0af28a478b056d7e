// Makes a store true again after bad blocks have been emptied. The ticks that went with them become
// gaps, and whatever can be made afresh from what is left is.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "reel/v1/store.pb.h"
#include "storage/bad_blocks.h"
#include "storage/database.h"

namespace reel {

// No match may be hot meanwhile. Gives the ids of those that had data beside a hole.
absl::StatusOr<std::vector<std::string>> Mend(Database& database, v1::Totals& totals,
                                              std::span<const Hole> holes);

}  // namespace reel
