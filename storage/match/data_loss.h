// Makes a store consistent again after bad blocks have been emptied (storage/db/bad_blocks.h). The
// ticks that were in them become gaps, and whatever can be rebuilt from the rest is rebuilt.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "internal/store.pb.h"
#include "storage/db/bad_blocks.h"
#include "storage/db/database.h"

namespace reel {

// Returns the highest serial, up to `at_most`, that has any data in the database, or else 0.
absl::StatusOr<uint64_t> NewestSerial(const Database& database, uint64_t at_most = UINT64_MAX);

// The ids of the matches that were affected.
struct LossReport {
  std::vector<std::string> damaged;  // A lost range overlaps their data.
  std::vector<std::string> missing;  // Their entries were lost.
};

// Requires: no match is hot.
absl::StatusOr<LossReport> AccountForLostRanges(Database& database, internal::Totals& totals,
                                                std::span<const LostRange> lost_ranges);

}  // namespace reel
