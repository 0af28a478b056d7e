// Making the two objects that go into the bucket for a closed match. One is its .reel file. The
// other is its card: its catalog entry, its indexes, and a stub for each run that says where the
// run is in the file. A store's catalog can be rebuilt from the cards alone.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "internal/journal.pb.h"
#include "storage/archive/archive.h"
#include "storage/db/database.h"

namespace reel {

// The most that S3 takes in one request.
inline constexpr uint64_t kMaxArchivedBytes = uint64_t{5} << 30;
// The stubs of a match's runs must fit in one entry of a cluster's log.
inline constexpr int kMaxArchivedRuns = 40'000;

struct PackedMatch {
  std::shared_ptr<InputBytes> file;  // A temporary file, deleted when this is released.
  internal::Record::Archive record;  // To be applied once the file is in the bucket.
};

// Writes every chunk that the match has, here or in the archive, to a file in `scratch`, and reads
// them all back. It fails as Unavailable if trying again may help.
absl::StatusOr<PackedMatch> PackMatch(const Database& database, Archive& archive,
                                      const std::string& match, const internal::StoredMatch& entry,
                                      const std::filesystem::path& scratch);

// Returns the bytes of the match's card. If `record` is not null, the card shows the match as it
// will be once that has been applied.
absl::StatusOr<std::string> WriteCard(const Database& database, const std::string& match,
                                      const internal::StoredMatch& entry,
                                      const internal::Record::Archive* record);
absl::StatusOr<internal::Card> ReadCard(std::string bytes);

}  // namespace reel
