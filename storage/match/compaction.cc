#include "storage/match/compaction.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

// Retention deletes matches that lie side by side, and each compaction rewrites whole files. So
// matches whose serials are close share one. `serials` is in order.
absl::Status CompactMatches(Database& database, const std::vector<uint64_t>& serials) {
  constexpr uint64_t kMaxSerialStep = 1000;
  size_t next = 0;
  while (next < serials.size()) {
    const uint64_t first = serials[next];
    uint64_t last = first;
    while (next < serials.size() && serials[next] - last <= kMaxSerialStep) {
      last = serials[next];
      ++next;
    }
    // The newest match's data sorts first.
    REEL_RETURN_IF_ERROR(database.Compact(keys::Data(last), keys::PrefixEnd(keys::Data(first))));
    REEL_RETURN_IF_ERROR(
        database.Compact(keys::KillCams(first), keys::PrefixEnd(keys::KillCams(last))));
  }
  // The tables may still have commits that were once kept as keys.
  return database.Compact(keys::kJournal, keys::PrefixEnd(keys::kJournal));
}

// The postings have only hashes, so what can name a player lies from the listings to the suffixes.
absl::Status CompactCatalog(Database& database) {
  return database.Compact(keys::kListings, keys::PrefixEnd(keys::kSuffixes));
}

}  // namespace

absl::Status CompactDeleted(Database& database) {
  // By key. A mark's value changes whenever more has been deleted.
  std::map<std::string, std::string> marks;
  std::vector<uint64_t> serials;
  const auto add_match = [&](std::string_view serial, std::string_view value) {
    serials.push_back(keys::Number(serial));
    marks.emplace(keys::Join(keys::kToCompact, serials.back()), value);
    return true;
  };
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> catalog_mark,
                        database.Get(keys::kCatalogToCompact));
  if (catalog_mark) marks.emplace(keys::kCatalogToCompact, *catalog_mark);
  REEL_RETURN_IF_ERROR(database.Scan(keys::kToCompact, add_match));
  if (marks.empty()) return absl::OkStatus();

  REEL_RETURN_IF_ERROR(CompactMatches(database, serials));
  if (catalog_mark) REEL_RETURN_IF_ERROR(CompactCatalog(database));

  // A mark that has been written again in the meantime stays for the next call.
  Batch batch;
  for (const auto& [key, value] : marks) {
    REEL_ASSIGN_OR_RETURN(const std::optional<std::string> now, database.Get(key));
    if (now == value) batch.Delete(key);
  }
  REEL_RETURN_IF_ERROR(database.Write(batch));
  // The flush starts a new manifest, which does not list the tables that have just gone.
  return catalog_mark ? database.Flush() : absl::OkStatus();
}

}  // namespace reel
