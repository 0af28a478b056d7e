// Makes a store true again after bad blocks have been emptied. The ticks that went with them become
// gaps, and whatever can be made afresh from what is left is.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "internal/store.pb.h"
#include "storage/db/bad_blocks.h"
#include "storage/db/database.h"

namespace reel {

// Of the matches that have any data. It is 0 if there is none.
absl::StatusOr<uint64_t> NewestSerial(const Database& database, uint64_t at_most = UINT64_MAX);

// Each is a list of matches' ids.
struct Losses {
  std::vector<std::string> damaged;  // They had data beside a hole.
  std::vector<std::string> missing;  // Their entries have gone.
};

// No match may be hot meanwhile.
absl::StatusOr<Losses> Mend(Database& database, internal::Totals& totals,
                            std::span<const Hole> holes);

}  // namespace reel
