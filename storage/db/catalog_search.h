// Finds matches in the catalog's index (catalog_index.h).
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

#include "storage/db/catalog_index.h"
#include "storage/db/database.h"

namespace reel {

struct CatalogQuery {
  std::vector<std::set<Term>> terms;  // A match must have one of each set.
  std::vector<std::string> words;     // Each is folded, and may be any part of a text.
  int64_t since_ms = 0;
  int64_t until_ms = std::numeric_limits<int64_t>::max();  // Not included.
  std::string from;  // Where an earlier search stopped, if this goes on from one.
};

struct CatalogHit {
  bool is_from_index() const { return !from.empty(); }

  std::string from;  // It would make a later search start at this match.
  v1::Header listing;
};

// Returns whether to go on.
using CatalogVisitor = std::function<bool(const CatalogHit& hit)>;

// Visits the matches that may have all that the query asks for, the most recently played first. It
// looks at no more than kMaxSearchedMatches. Returns the `from` of the match that it stopped at, or
// nothing if there are no more.
absl::StatusOr<std::string> SearchCatalog(const Database& database, const CatalogQuery& query,
                                          const CatalogVisitor& visit);

}  // namespace reel
